import { beforeAll, describe, expect, test } from "bun:test";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname } from "node:path";
import { controlSocketPath } from "../../src/listener/control/socket.ts";
import { Home, OVVI } from "../support/home.ts";
import { sharedLaptop } from "../support/laptop.ts";
import { until } from "../support/wait.ts";

const STATE = ".local/state/ovvi";
const modes = (socket) => [socket, dirname(socket)].map((path) => statSync(path).mode & 0o777);

/** A caller that writes the wire format by hand. */
async function dial(home, path = home.at(`${STATE}/control.sock`)) {
  let heard = "";
  let lastId = 0;
  const socket = connect(path).on("data", (chunk) => {
    heard += chunk;
  });
  socket.on("error", () => {});
  home.defer(() => socket.destroy());
  await once(socket, "connect");
  const call = (method, params = {}) => {
    const id = ++lastId;
    socket.write(`${JSON.stringify({ id, method, params })}\n`);
    return until(() => Bun.JSONL.parse(heard).find((reply) => reply.id === id), method);
  };
  return { socket, call };
}

describe("the control socket", () => {
  const home = sharedLaptop();

  test("is its owner's alone", () => {
    expect(modes(home.at(`${STATE}/control.sock`))).toEqual([0o600, 0o700]);
  });

  test("events.watch waits for the next entry, without holding up other calls", async () => {
    const { call } = await dial(home);
    await home.ovvi(["help"]);
    const { events, next } = (await call("events.watch")).result;
    expect(events).toEqual([]);
    const waiting = call("events.watch", { from: next, wait_ms: 30_000 });
    const past = await call("events.watch", { from: next - 1, wait_ms: 30_000 });
    expect(past.result).toMatchObject({ events: [{ command: "help" }], next });
    await home.ovvi(["info"]);
    expect((await waiting).result).toMatchObject({ events: [{ seq: next, command: "info" }], next: next + 1 });
  });

  test("events.watch ends empty when its wait is over", async () => {
    const { call } = await dial(home);
    expect((await call("events.watch", { from: 500, wait_ms: 20 })).result).toEqual({ events: [], next: 500 });
  });

  test("a bad call fails alone", async () => {
    const { call } = await dial(home);
    expect(await call("events.nonsense")).toMatchObject({ ok: false, error: { code: "unknown_method" } });
    expect((await call("events.watch", { from: -1 })).error.message).toContain("from");
    expect((await call("listener.describe")).ok).toBe(true);
  });

  test.each([
    ["text that is not JSON", "GET / HTTP/1.1\r\n\r\n"],
    ["JSON that is not a call", "[1]\n"],
    ["an endless line", "x".repeat(5 * 1024 * 1024)],
  ])("%s loses only its own connection", async (_name, garbage) => {
    const [good, bad] = [await dial(home), await dial(home)];
    bad.socket.write(garbage);
    await until(() => bad.socket.destroyed || bad.socket.readableEnded);
    expect((await good.call("listener.describe")).ok).toBe(true);
  });

  test("offers nothing to a mailbox", async () => {
    for (const name of ["events.watch", "listener.describe"]) {
      expect((await home.ovvi([name, "--json"])).json.error.code).toBe("unknown_command");
    }
  });

  test("has a short private path when the state's is too long, and goes with its listener", async () => {
    await using deep = new Home();
    const launch = { env: { XDG_STATE_HOME: deep.at("long".repeat(40)) } };
    const listener = await deep.serve(["--desk"], launch);
    const path = controlSocketPath(`${launch.env.XDG_STATE_HOME}/ovvi`);
    expect(path.length).toBeLessThan(104);
    expect(modes(path)).toEqual([0o600, 0o700]);
    expect((await (await dial(deep, path)).call("listener.describe")).result.pid).toBe(listener.pid);
    await listener.stop();
    expect(existsSync(path)).toBe(false);
  });
});

describe("the log of a listener that was killed", () => {
  const home = sharedLaptop();
  const SECRET = "hunter2-on-standard-input";
  let served = "";
  beforeAll(async () => {
    const { listener } = home;
    await home.ovvi(["copy"], { stdin: SECRET });
    await home.ovvi(["copy", "--extra"], { stdin: SECRET });
    await home.ovvi(["info"]);
    await until(() => listener.stdout.includes("#3"));
    await listener.stop("SIGKILL");
    served = listener.stdout;
  });

  test("has the lines that the listener printed", async () => {
    expect((await home.ovvi(["log"])).stdout).toBe(served.slice(served.indexOf("\n") + 1));
  });

  test("--json gives one numbered entry for each request and refusal", async () => {
    const asker = { machine: expect.stringMatching(/^This /), pane: "desk", time: expect.stringMatching(/T.*Z$/) };
    expect(await home.journal()).toMatchObject([
      { seq: 1, command: "copy", outcome: "ok", ...asker },
      { seq: 2, command: "copy", outcome: "usage", message: expect.stringContaining("extra") },
      { seq: 3, command: "info", outcome: "ok" },
    ]);
  });

  test.each([
    ["--from 2", ["#2", "#3"]],
    ["--from=4", []],
    ["--refused", ["#2"]],
    ["--refused --from 3", []],
  ])("%s selects entries", async (words, numbers) => {
    const { code, stdout } = await home.ovvi(["log", ...words.split(" ")]);
    expect([code, stdout.match(/#\d+/g) ?? []]).toEqual([0, numbers]);
  });

  test("holds no standard input", () => {
    expect(home.read("clipboard")).toBe(SECRET);
    const state = home.list(STATE).filter((name) => name !== "control.sock");
    const everything = served + state.map((name) => readFileSync(home.at(`${STATE}/${name}`), "latin1")).join("");
    expect([everything.includes("unknown option"), everything.includes(SECRET)]).toEqual([true, false]);
  });
});

test("log --follow prints each entry once, through a restart of the listener", async () => {
  await using home = new Home();
  const first = await home.serve();
  await home.ovvi(["before"]);
  const follower = home.spawn([OVVI, "log", "--follow", "--refused", "--json"]);
  await until(() => follower.stdout.includes("before"));
  await home.ovvi(["info"]);
  await home.ovvi(["during"]);
  await until(() => follower.stdout.includes("during"));
  await first.stop("SIGKILL");
  await home.serve();
  await home.ovvi(["after"]);
  await until(() => follower.stdout.includes("after"));
  expect(Bun.JSONL.parse(follower.stdout)).toMatchObject([{ seq: 1 }, { seq: 3 }, { seq: 4 }]);
});
