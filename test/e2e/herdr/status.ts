import { expect, test } from "bun:test";
import { Home, OVVI } from "../../support/home.ts";
import { until } from "../../support/wait.ts";

const CLOSED = { session: "default", pane: "w1:p1", open: false, shown: false, remote: false, protocol: null };
const OPEN = { ...CLOSED, open: true, protocol: 1 };

export function status() {
  test.concurrent("reads the marks, whichever listener wrote them", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const tell = async () => {
      const ask = (args: string[]) => home.ovvi(["status", ...args], herdr.inPane());
      const [text, json] = await Promise.all([ask([]), ask(["--json"])]);
      return [text.code, text.stdout, json.code, json.json];
    };

    expect(await tell()).toEqual([3, "Not in Ovvi\n", 3, CLOSED]);
    await herdr.call("workspace.report_metadata", { workspace_id: "w1", source: "mac", tokens: { "ovvi-open": "1" } });
    expect(await tell()).toEqual([0, "Open in Ovvi, not shown\n", 0, OPEN]);
    await herdr.call("pane.report_metadata", { pane_id: "w1:p1", source: "mac", tokens: { "ovvi-shown": "remote" } });
    expect(await tell()).toEqual([0, "Shown in Ovvi\n", 0, { ...OPEN, shown: true, remote: true }]);
  });

  test.concurrent("--watch prints a line for each change", async () => {
    await using home = new Home();
    const herdr = await home.herdr("work");
    const watch = home.spawn([OVVI, "status", "--watch"], herdr.inPane());
    const lines = () => watch.stdout.split("\n").slice(0, -1);

    await until(() => lines()[0]);
    const listener = await home.serve([]);
    await until(() => lines()[1]);
    await listener.stop();
    await until(() => lines()[2]);
    expect(lines().map((line) => JSON.parse(line))).toEqual(
      [CLOSED, OPEN, CLOSED].map((state) => ({ ...state, session: "work" })),
    );
  });

  test.concurrent("goes by the presence file when herdr is out of reach, and exits 5 with neither", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const env = { ...herdr.inPane().env, HERDR_BIN_PATH: home.program("blocked", "echo denied >&2; exit 1") };
    expect(await home.ovvi(["status"], { env })).toMatchObject({ code: 5, stderr: expect.stringContaining("denied") });

    const listener = await home.serve([]);
    await until(() => listener.stdout.includes("following herdr session default"));
    expect(await home.ovvi(["status", "--json"], { env })).toMatchObject({ code: 0, json: OPEN });
    expect(await home.ovvi(["status", "--json"], herdr.inPane("w1:p9"))).toMatchObject({
      code: 5,
      json: { error: { code: "no_herdr" } },
    });
  });
}
