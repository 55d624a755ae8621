import { expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { until } from "../../support/wait.ts";
import { openMark } from "./marks.ts";

export function sessions() {
  test.concurrent("keep apart panes that have the same id", async () => {
    await using home = new Home();
    home.fileDesktop();
    const [main, work] = await Promise.all([home.herdr(), home.herdr("work")]);
    await home.serve([]);

    // Each may notify once, so neither is held to the other's limit.
    for (const herdr of [main, work]) expect((await home.ovvi(["notify", "Hi"], herdr.inPane())).code).toBe(0);
    await home.ovvi(["--pane", "work/w1:p1", "info"], main.inPane());
    await home.ovvi(["info"], { env: { HERDR_PANE_ID: "w1:p1", HERDR_SESSION: "work" } });
    await home.ovvi(["info"], { env: { ...main.inPane().env, HERDR_SESSION: "work" } });
    expect((await home.journal()).map(({ session }) => session)).toEqual([
      "default",
      "work",
      "work",
      "work",
      "default",
    ]);
  });

  test.concurrent("may be absent at first, and are found when they start", async () => {
    await using home = new Home();
    const listener = await home.serve([]);
    expect((await home.ovvi(["--pane", "desk", "info"])).code).toBe(0);

    const asking = await home.herdr();
    expect((await home.ovvi(["info"], asking.inPane())).code).toBe(0);
    const silent = await home.herdr("silent");
    expect(await until(() => openMark(silent))).toBe("1");
    expect(listener.stdout).not.toContain("warning");
  });

  test.concurrent.each(["stop", "kill"] as const)("are followed again after a %s and a restart", async (end) => {
    await using home = new Home();
    const before = await home.herdr();
    const listener = await home.serve([]);
    await until(() => openMark(before));

    await before[end]();
    await until(() => listener.stdout.includes("lost herdr session default"));
    expect((await home.ovvi(["--pane", "desk", "info"])).code).toBe(0);
    expect(await home.ovvi(["status"], before.inPane())).toMatchObject({ code: 3, stdout: "Not in Ovvi\n" });

    const after = await home.herdr();
    expect(await until(() => openMark(after))).toBe("1");
    expect((await home.ovvi(["balance", "--json"], before.inPane())).json).toEqual({ pane: "w1:p1", tab: "w1:t1" });
    expect(await listener.stop()).toBe(0);
  });

  test.concurrent("that no listener follows give exit 3, and exit 5 once herdr has gone too", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    const ask = () => home.ovvi(["info", "--json"], herdr.inPane());
    expect(await ask()).toMatchObject({ code: 3, json: { error: { code: "no_ovvi" } } });
    await herdr.kill();
    expect(await ask()).toMatchObject({ code: 5, stderr: expect.stringContaining("cannot reach herdr") });
    expect(home.mail()).toEqual([]);
  });
}
