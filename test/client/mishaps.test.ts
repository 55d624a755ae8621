import { afterEach, expect, setSystemTime, spyOn, test } from "bun:test";
import { Call } from "../../src/client/call.ts";
import { detach } from "../../src/client/detached.ts";
import { hostId, hostName } from "../../src/client/host.ts";
import { readPresence } from "../../src/client/presence.ts";
import { silenceError } from "../../src/client/silence.ts";
import { currentStatus } from "../../src/client/status.ts";
import { collect } from "../../src/collect/collect.ts";
import { parseWords } from "../../src/commands/parse.ts";
import { timingOf } from "../../src/listener/deadline.ts";
import { Backlog } from "../../src/machine/local/backlog.ts";
import { Mailbox } from "../../src/machine/local/mailbox.ts";
import { PresenceFile } from "../../src/machine/local/presence.ts";
import * as replace from "../../src/machine/local/replace.ts";
import { sweep } from "../../src/machine/local/sweep.ts";
import { McpRequests } from "../../src/mcp/requests.ts";
import { encodeRing } from "../../src/protocol/ring.ts";
import { Home, OVVI } from "../support/home.ts";
import { age, requestOf, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const PRESENCE = { protocol: 1, remote: false, rank: "away", desk: true, take_ms: 50, sessions: [] };
const presenceOf = (home) => new PresenceFile(home.path, "listener");
const mailboxOf = (home) => new Mailbox(home.path, presenceOf(home));
const answered = (home, text) => new Slot(home).write("out", text).write("exit", "0\n");
const queue = (home, command, ring = {}) =>
  new Slot(home).post(requestOf(command, "x"), encodeRing({ pane: "desk", detached: "queued", ...ring }));

afterEach(() => setSystemTime());

test("an answer is kept through a full disk, a closed pipe and a killed wait, and one wait collects it", async () => {
  await using home = new Home();
  const text = "0123456789abcdef\n".repeat(60_000);
  const { id } = answered(home, text);
  const full = process.platform === "linux" ? ["> /dev/full"] : [];
  for (const sink of [...full, "| true"]) {
    expect((await home.run(["sh", "-c", `"$0" wait ${id} --json ${sink}`, OVVI])).stderr).toContain("it is kept");
  }
  Bun.spawnSync(["mkfifo", home.at("pipe")]);
  const stuck = home.spawn(["sh", "-c", `exec "$0" wait ${id} 1<> pipe`, OVVI]);
  await home.run(["head", "-c", "1", "pipe"]);
  await expect(collect(id, 0, home.env)).rejects.toThrow("another `wait`");
  await stuck.stop("SIGKILL");

  const waits = await Promise.all([1, 2, 3].map(() => home.ovvi(["wait", id])));
  expect(waits.map(({ code, stdout }) => `${code} ${stdout.length}`).sort()).toEqual([
    `0 ${text.length}`,
    "1 0",
    "1 0",
  ]);
  expect(home.mail()).toEqual([]);
});

test("MCP keeps an answer until its reply is written", async () => {
  await using home = new Home();
  const { id } = answered(home, "[x] yes\n");
  const requests = new McpRequests(home.env);
  const [cancelled, { signal }] = [new AbortController(), new AbortController()];
  await requests.wait(id, 0, cancelled.signal);
  cancelled.abort();
  expect(await requests.wait(id, 5, signal)).toEqual({ text: "[x] yes\n" });
  requests.replied(signal);
  await until(() => home.mail().length === 0);
});

test("an answer that a full disk refuses destroys nothing, and can be given again", async () => {
  await using home = new Home();
  const [slot, mailbox, answer] = [queue(home, "ask"), mailboxOf(home), { code: 0, stdout: "yes", stderr: "" }];
  mailbox.take(slot, crypto.randomUUID());
  const contents = () => slot.endings().map((ending) => [ending, slot.read(ending)]);
  const before = contents();
  {
    using _full = spyOn(replace, "replaceFile").mockImplementation(() => {
      throw Object.assign(new Error("ENOSPC"), { code: "ENOSPC" });
    });
    expect(() => mailbox.answer(slot, answer)).toThrow("ENOSPC");
  }
  expect(contents()).toEqual(before);
  mailbox.answer(slot, answer);
  expect(await collect(slot.id, 0, home.env)).toEqual(answer);
});

test.each([
  ["notify", "ask", "200 notifications"],
  ["ask", "notify", "200 questions"],
])("a queue full of %s drops only the expired, refuses one more, and has room for %s", async (full, other, fault) => {
  await using home = new Home();
  const post = (command: string) => detach({ cwd: "/", argv: [command, "x"] }, home.env);
  const slots = Array.from({ length: 199 }, () => queue(home, full));
  const expired = queue(home, full, { timeout: "5" });
  age(expired.path("req"), 60);
  await post(full);
  const accepted = home.mail();
  await expect(post(full)).rejects.toThrow(fault);
  expect(home.mail()).toEqual(accepted);
  expect((await post(other)).queued).toBe(true);
  expect([...slots, expired].filter((slot) => slot.endings().includes("req"))).toEqual(slots);
});

test("a request queued under the host's former name is ours, and another host's is not", async () => {
  await using home = new Home();
  const { id } = await detach({ cwd: "/", argv: ["ask", "x"] }, home.env);
  const ours = new Slot(home, "rpc", id);
  ours.write("ring", ours.read("ring").replace(`host=${hostName()}`, "host=former"));
  home.write(".cache/ovvi/presence/clone.1", JSON.stringify(PRESENCE));
  const others = [{ host: "other", host_id: "other" }, { host: "other" }, { host: "clone", host_id: hostId() }];
  const seen = [ours, ...others.map((ring) => queue(home, "ask", ring))].map((slot) => mailboxOf(home).look(slot));
  expect(seen.map(Boolean)).toEqual([true, false, false, false]);
});

test.each([15, -15, 7200, -7200])("a clock %d s off the file times changes nothing", async (seconds) => {
  await using home = new Home();
  presenceOf(home).write(PRESENCE);
  const [fresh, old] = [1, 2].map(() => new Slot(home).post(requestOf("info")));
  age(old.path("req"), 11);
  setSystemTime(Date.now() + seconds * 1000);
  sweep(home.path);
  const mailbox = mailboxOf(home);
  expect(mailbox.take(old)).toBeNull();
  expect(mailbox.look(fresh).age).toBeLessThan(5000);
  expect(mailbox.take(fresh)).not.toBeNull();
  expect(readPresence(home.path, hostName())).toHaveLength(1);
});

test("requests that are stale or dated in the future are never offered", async () => {
  await using home = new Home();
  for (const seconds of [60, -60, -1e6]) age(new Slot(home).post(requestOf("info")).path("req"), seconds);
  const backlog = new Backlog(home.path, "rpc");
  expect(backlog.due()).toEqual([]);
  const { id } = new Slot(home).post(requestOf("info"));
  for (const _ of [1, 2]) expect(backlog.due()).toEqual([{ mailbox: "rpc", id }]);
});

test.each(["1e15", "Infinity", "-5", "NaN"])("a ring's timeout of %s is bounded", (text) => {
  const { deadline, longest } = timingOf({ ring: { timeout: text, longest: text } });
  for (const time of [deadline, longest]) expect(time - Date.now()).toBeWithin(1, 1e9);
});

test("a caller outside herdr waits for a desk listener that is away, until one runs without --desk", async () => {
  await using home = new Home();
  const presence = presenceOf(home);
  const call = () => new Call({ cwd: "/", argv: ["info"] }, home.env);
  presence.write(PRESENCE);
  presence.leave();
  expect(await currentStatus(undefined, home.env)).toMatchObject({ open: false });
  const early = call();
  const taken = early.taken();
  expect(mailboxOf(home).take({ mailbox: "rpc", id: early.files.id })).not.toBeNull();
  expect(await taken).toBe(true);

  presence.write({ ...PRESENCE, desk: false });
  presence.leave();
  await expect(call().answer()).rejects.toMatchObject({ code: "no_herdr" });
});

test("a fault of herdr or of the pane is not blamed on the listener", async () => {
  await using home = new Home();
  presenceOf(home).write(PRESENCE);
  const env = { ...home.env, HERDR_BIN_PATH: "false" };
  await expect(new Call({ cwd: "/", argv: ["info"], pane: "left" }, env).answer()).rejects.toThrow("is not a pane");
  const origin = { kind: "herdr", session: "work" };
  expect(silenceError(origin, [PRESENCE]).message).toContain("herdr session work does not answer");
  expect(silenceError(origin, [PRESENCE], { ok: false, error: new Error("no herdr") }).message).toEndWith("no herdr");
});

test.each(["--timeout", "--pane", "--detach"])("%s after the command is told where it goes", (option) => {
  expect(() => parseWords([option, "2"], {}, "info")).toThrow(`${option} goes before the command: ovvi ${option}`);
});
