import { Database } from "bun:sqlite";
import { describe, expect, test } from "bun:test";
import { hostname } from "node:os";
import { Home, OVVI } from "../support/home.ts";
import { fields, requestOf, Slot } from "../support/slot.ts";
import { ON_MAC } from "../support/system.ts";
import { until } from "../support/wait.ts";

const PRESENCE = ".cache/ovvi/presence";
const STORE = ".local/state/ovvi/ovvi.sqlite";

/** The launch options of a listener with a state and a config of its own. */
const apart = (home) => ({ env: { XDG_STATE_HOME: home.at("second"), XDG_CONFIG_HOME: home.at("second") } });
const presences = (home) => home.list(PRESENCE).map((name) => JSON.parse(home.read(`${PRESENCE}/${name}`)));

/** The listener with the home's own state takes requests while it can, and the one apart when it is frozen. */
async function expectFirstPreferred(home, first) {
  for (let count = 0; count < 3; count++) await home.ovvi(["info"]);
  expect(await home.journal()).toHaveLength(3);
  first.child.kill("SIGSTOP");
  const { code } = await home.ovvi(["info"]);
  first.child.kill("SIGCONT");
  expect(code).toBe(0);
  expect(await home.journal(apart(home))).toHaveLength(1);
}

describe("two listeners", () => {
  test("a second on the same state names the first and exits 1", async () => {
    await using home = new Home();
    const first = await home.serve();
    const second = await home.ovvi(["serve"]);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`(pid ${first.pid})`) });
    expect((await home.ovvi(["info"])).code).toBe(0);
    expect((await home.ovvi(["serve"])).stderr).toBe(second.stderr);
  });

  test("run each request exactly once", async () => {
    await using home = new Home();
    await Promise.all([home.serve(), home.serve(["--desk"], apart(home))]);
    const slots = Array.from({ length: 200 }, () => new Slot(home).post(requestOf("help")));
    for (const slot of slots) expect((await slot.answer()).code).toBe(0);
    const entries = [...(await home.journal()), ...(await home.journal(apart(home)))];
    expect(entries.map(({ id }) => id).sort()).toEqual(slots.map(({ id }) => id).sort());
  });

  test("one with no desktop takes second", async () => {
    await using home = new Home();
    home.fileDesktop();
    const [, first] = await Promise.all([home.serve(["--desk"], apart(home)), home.serve()]);
    const ranks = presences(home).map(({ rank }) => rank);
    expect(ranks.sort()).toEqual(["away", "headless"]);
    await expectFirstPreferred(home, first);
  });

  test("one with always_yield takes second", async () => {
    await using home = new Home();
    home.write("second/ovvi/config.toml", "always_yield = true\n");
    const [, first] = await Promise.all([home.serve(["--desk"], apart(home)), home.serve()]);
    await expectFirstPreferred(home, first);
  });
});

describe.concurrent("a listener", () => {
  test.each(["SIGINT", "SIGTERM"] as const)("keeps a presence file until %s stops it", async (signal) => {
    await using home = new Home();
    home.fileDesktop();
    const listener = await home.serve();
    expect(home.list(PRESENCE)[0]).toStartWith(`${hostname()}.`);
    const sessions = [{ name: "desk", shown: [] }];
    const listenerId = home.list(PRESENCE)[0].split(".").at(-1);
    const told = {
      listener: listenerId,
      waiting: 0,
      waiting_here: 0,
      shared: 0,
      held: [],
      wake: ON_MAC ? listenerId : undefined,
    };
    expect(presences(home)).toEqual([
      { protocol: 1, remote: false, rank: "away", desk: true, take_ms: 50, agent_events: true, sessions, ...told },
    ]);
    expect(await listener.stop(signal)).toBe(0);
    expect(home.list(PRESENCE)).toEqual([]);
  });

  test("without --desk serves only callers who name the desk", async () => {
    await using home = new Home();
    await home.serve([]);
    const unnamed = new Slot(home).post(requestOf("info"), fields("ovvi-ring", "1"));
    expect((await home.ovvi(["info"])).code).toBe(5);
    expect((await home.ovvi(["--pane", "desk", "info"])).code).toBe(0);
    expect(unnamed.endings()).toEqual(["req", "ring"]);
  });

  test("answers the request that it is running before it stops", async () => {
    await using home = new Home();
    home.fileDesktop();
    home.program("to-clipboard", `cat > "$HOME/clipboard"; while [ "$(ls "$HOME/${PRESENCE}")" ]; do sleep 0.02; done`);
    const listener = await home.serve();
    const call = home.ovvi(["copy"], { stdin: "text" });
    await until(() => home.read("clipboard"));
    await listener.stop();
    expect((await call).code).toBe(0);
  });

  test("logs one readable line for each request, whatever the caller typed", async () => {
    await using home = new Home();
    const listener = await home.serve();
    await home.ovvi(["info"]);
    await home.ovvi(["two\nlines\x1b[2J"]);
    await listener.stop();
    expect((await listener.done).stdout.trimEnd().split("\n").slice(1)).toEqual([
      expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d {2}#1 {2}This \w+ desk {2}info {2}ok \([\d.]+ ms\)$/),
      expect.stringMatching(/#2 {2}This \w+ desk {2}two lines\\x1b\[2J {2}unknown_command: /),
      expect.stringMatching(/stopped$/),
    ]);
  });

  test("keeps serving when the reader of its log has gone", async () => {
    await using home = new Home();
    const script = 'mkfifo pipe; { head -n 1 < pipe > /dev/null; touch gone; } & exec "$0" serve --desk > pipe';
    home.spawn(["sh", "-c", script, OVVI]);
    await until(() => home.list(".").includes("gone"));
    for (let count = 0; count < 3; count++) expect((await home.ovvi(["--timeout", "3", "info"])).code).toBe(0);
  });
});

describe.concurrent("a listener does not start", () => {
  async function expectRefusal(home, cause) {
    const { code, stderr } = await home.spawn([OVVI, "serve"]).done;
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^ovvi: .*\n$/) });
    expect(stderr).toContain(cause);
    expect(home.list(PRESENCE)).toEqual([]);
  }

  test("on a bad config, and names the key and the line", async () => {
    await using home = new Home();
    const path = home.config('notifications = true\nalways_yield = "yes"\n');
    await expectRefusal(home, `${path}, line 2: always_yield`);
  });

  test("on a store of a newer format, and leaves it as it was", async () => {
    await using home = new Home();
    const database = new Database(home.write(STORE, ""));
    database.run("PRAGMA user_version = 999");
    database.close();
    const before = home.read(STORE);
    await expectRefusal(home, "format 999");
    expect(await home.ovvi(["log"])).toMatchObject({ code: 1, stderr: expect.stringContaining("update ovvi") });
    expect(home.read(STORE) === before).toBe(true);
  });

  test.each([STORE, ".local/state/ovvi/listener.lock"])("when %s is damaged, and names it", async (file) => {
    await using home = new Home();
    await expectRefusal(home, home.write(file, "not a database ".repeat(20)));
  });
});
