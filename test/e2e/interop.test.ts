import { describe, expect, test } from "bun:test";
import { Home, ROOT } from "../support/home.ts";
import { until } from "../support/wait.ts";

const CLIENT = `${ROOT}/test/sh/client.sh`;
const LISTENER = `${ROOT}/test/sh/listener.sh`;
const ID = "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}";
const EVERY_BYTE = Uint8Array.from({ length: 256 }, (_, byte) => byte);

async function startShListener(home: Home) {
  const listener = home.spawn([LISTENER]);
  await until(() => listener.stdout.includes("listening"), "the sh listener");
}

describe.concurrent("the sh client with our listener", () => {
  test("gets answers and errors, and copies every byte", async () => {
    await using home = new Home();
    home.fileDesktop();
    const herdr = await home.herdr();
    await herdr.call("pane.split", { target_pane_id: "w1:p1", direction: "right" });
    await home.serve([]);
    const ask = (args: string[], stdin?: Uint8Array) =>
      home.run([CLIENT, ...args], { ...herdr.inPane("w1:p2"), stdin });

    expect((await ask(["--json", "info"])).json).toMatchObject({ protocol: 1 });
    expect(await ask(["copy"], EVERY_BYTE)).toMatchObject({ code: 0, stdout: "", stderr: "" });
    expect(await Bun.file(home.at("clipboard")).bytes()).toEqual(EVERY_BYTE);

    const message = "pane w1:p9 is not in herdr session default";
    expect(await ask(["balance", "w1:p9", "--json"])).toMatchObject({
      code: 1,
      json: { error: { code: "pane_not_found", message } },
      stderr: `ovvi: ${message}\n`,
    });
    expect((await home.journal()).map(({ pane, command }) => `${pane} ${command}`)).toEqual([
      "w1:p2 info",
      "w1:p2 copy",
      "w1:p2 balance",
    ]);
    expect(home.mail()).toEqual([]);
  });

  test("is credited to the session whose pane carries its token", async () => {
    await using home = new Home();
    await home.herdr();
    await home.serve([]);
    const late = await home.herdr("late");
    expect((await home.run([CLIENT, "info"], late.inPane())).code).toBe(0);
    expect(await home.journal()).toMatchObject([{ session: "late", pane: "w1:p1" }]);
  });

  test("is answered behind 500 queued pane events", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    await home.serve([]);
    // herdr hands these out ten a second, so the token's own event is 50 s away.
    for (let batch = 0; batch < 10; batch++) {
      await Promise.all(
        Array.from({ length: 50 }, (_, n) =>
          herdr.call("pane.report_metadata", { pane_id: "w1:p1", source: "test", tokens: { n: `${batch}.${n}` } }),
        ),
      );
    }
    expect(await home.run([CLIENT, "info", "--json"], herdr.inPane())).toMatchObject({
      code: 0,
      json: { protocol: 1 },
    });
  });
});

describe.concurrent("our client with the sh listener", () => {
  test("rings with exactly the protocol's command, and sends its words as typed", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    await startShListener(home);
    const spy = home.program("spy", `printf '%s\\n' "$@" >> "$HOME/rung"; exec herdr "$@"`);
    const env = { ...herdr.inPane().env, HERDR_BIN_PATH: spy };

    const { code, stdout } = await home.ovvi(["--timeout", "20", "--json", "echo", "two words", "", "é'$x"], { env });
    expect(code).toBe(0);
    expect(stdout).toBe(`${["ovvi-req", "1", home.path, "echo", "--json", "two words", "", "é'$x"].join("\n")}\n`);
    expect(home.read("rung").split("\n")).toEqual([
      ...["pane", "report-metadata", "w1:p1", "--source", "ovvi-cli"],
      ...["--token", expect.stringMatching(`^ovvi-req=${ID}$`), "--ttl-ms", "3000", ""],
    ]);
    expect(home.mail()).toEqual([]);
  });

  test("copies every byte and passes on an error, with herdr found on the PATH", async () => {
    await using home = new Home();
    await home.herdr();
    await startShListener(home);
    const env = { HERDR_PANE_ID: "w1:p1" };

    expect(await home.ovvi(["copy"], { env, stdin: EVERY_BYTE })).toMatchObject({ code: 0, stdout: "" });
    expect(await Bun.file(home.at("clipboard")).bytes()).toEqual(EVERY_BYTE);
    expect(await home.ovvi(["dance", "--json"], { env })).toMatchObject({
      code: 2,
      json: { error: { code: "unknown_command" } },
      stderr: "ovvi: no such command\n",
    });
    expect(home.mail()).toEqual([]);
  });

  test("exits 4 when its request is taken and not answered", async () => {
    await using home = new Home();
    const herdr = await home.herdr();
    await startShListener(home);
    expect(await home.ovvi(["--timeout", "1", "stall", "--json"], herdr.inPane())).toMatchObject({
      code: 4,
      json: { error: { code: "timeout" } },
    });
    expect(home.mail()).toEqual([]);
  });
});
