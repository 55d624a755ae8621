import { afterEach, beforeEach, expect, test } from "bun:test";
import { appendFileSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { hostname } from "node:os";
import { detach } from "../../src/client/detached.ts";
import { PERMISSION_TIMES } from "../../src/client/permission.ts";
import { collect } from "../../src/collect/collect.ts";
import { LOG_BYTES, logName, MAX_LOGS } from "../../src/protocol/agent-log.ts";
import { InProcess } from "../support/in-process.ts";
import { age, fields, requestOf, Slot } from "../support/slot.ts";
import { until } from "../support/wait.ts";

const AGENTS = ".cache/ovvi/agents";
const MAKE = { tool_name: "Bash", tool_input: { command: "make" } };

let home: InProcess;
beforeEach(async () => {
  home = await InProcess.start();
});
afterEach(() => home[Symbol.asyncDispose]());

const logOf = (session_id: string, folder = AGENTS) => `${folder}/${logName("claude", session_id)}.events`;
function stopLine(session_id: string, text: string, more = {}) {
  const event = { hook_event_name: "Stop", session_id, last_assistant_message: text };
  return `${JSON.stringify({ id: crypto.randomUUID(), program: "claude", event, time: Date.now(), host: hostname(), ...more })}\n`;
}

test("a torn line, a huge log, a link and a pipe hide no other line", async () => {
  home.write(logOf("one"), `${stopLine("one", "Whole")}${stopLine("one", "Torn").slice(0, 90)}`);
  truncateSync(home.write(logOf("huge"), ""), 2 ** 32);
  appendFileSync(home.at(logOf("huge")), `\n{"id":7}\n[]\n${"[".repeat(9000)}\n${stopLine("huge", "At the end")}`);
  symlinkSync(home.write("secret", stopLine("link", "Secret")), home.at(logOf("link", ".cache/ovvi/sandbox")));
  await home.run(["mkfifo", home.at(logOf("pipe", ".cache/ovvi/sandbox"))]);
  await home.shows(["done", "Whole"], ["done", "At the end"]);
  await home.hook("UserPromptSubmit", { prompt: "Next" });
  await home.shows(["working", "Next"], ["done", "At the end"]);
});

test("a line from the future is dated now, and the next line still counts", async () => {
  home.write(logOf("one"), stopLine("one", "Early", { time: 1e300 }));
  await home.shows(["done", "Early"]);
  expect(home.services.agents.all()[0].since).toBeLessThanOrEqual(Date.now());
  await home.hook("UserPromptSubmit", { prompt: "Next" });
  await home.shows(["working", "Next"]);
});

test("an agent of another host that shares the home is not ours, and nor is one that died meanwhile", async () => {
  home.write(logOf("theirs"), stopLine("theirs", "Theirs", { host: "another", host_id: "x" }));
  home.write(logOf("dead"), stopLine("dead", "Dead", { time: Date.now() - 60_000, pid: process.pid, start: "1" }));
  await home.hook("Stop", { last_assistant_message: "Ours" });
  await home.shows(...[["done", "Ours"], ...(process.platform === "linux" ? [] : [["done", "Dead"]])]);
});

test("a sandbox cannot speak for another agent, or forge an item that a listener would have checked", async () => {
  const output = home.hook("PermissionRequest", MAKE);
  const { id } = await home.item();
  const forge = (slot: Slot, item: object) => {
    slot.write("ring", fields("ovvi-ring", "1", "pane=desk", "timeout=60"));
    slot.write("run", requestOf("review"));
    slot.write("item", JSON.stringify({ mailbox: "sandbox", command: "review", ...item }));
  };
  const at = { machine: "local", session: "desk", pane: "desk" };
  forge(new Slot(home, "sandbox"), {
    kind: "review",
    payload: { title: "", scope: "", at, kind: "plugin", arg: "", cwd: "/" },
  });
  const payload = {
    program: "claude",
    event: JSON.stringify({ hook_event_name: "PermissionRequest", session_id: "one", ...MAKE }),
  };
  forge(new Slot(home, "sandbox"), { mailbox: "rpc", kind: "permission", payload });
  forge(new Slot(home, "sandbox", id), { kind: "permission", payload });
  new Slot(home, "sandbox").write("item", "{");
  new Slot(home, "sandbox", id).write("exit", "0\nallow");
  home.write(
    logOf("one", ".cache/ovvi/sandbox"),
    stopLine("one", "Forged", { settles: [id], allowed: true, turns: true }),
  );
  await home.shows(["needs_you", "make"], ["done", "Forged"]);
  expect(home.services.agents.all().find(({ text }) => text === "Forged").confined).toBe(true);
  expect(home.services.pending.open()).toMatchObject([{ id, confined: false }]);
  home.services.pending.answer(id, { behavior: "deny" });
  expect(await output).toContain('"deny"');
});

test("the answer of a listener that was killed after its rename is finished by the next", async () => {
  const { id } = await detach({ cwd: "/", argv: ["ask", "Ship?"] }, home.env);
  await until(() => home.list(AGENTS).includes(`${id}.item`));
  const slot = new Slot(home, "rpc", id);
  slot.write("killed.out", "no\n");
  slot.write("killed.exit", "0\n");
  renameSync(home.at(`${AGENTS}/${id}.item`), home.at(`${AGENTS}/${id}.killed.won`));
  home.services.pending.answer(id, "yes");
  await expect(home.services.pending.sent(id)).rejects.toThrow("answered elsewhere");
  expect((await collect(id, 5, home.env)).stdout).toBe("no\n");
});

test("after a cleared cache, the agents are back with no second notification, and a permission can be allowed", async () => {
  await home.hook("Stop", { session_id: "two", last_assistant_message: "Done." });
  const output = home.hook("PermissionRequest", MAKE);
  const { id } = await home.item();
  await until(() => home.notified.length === 2);
  // A listener hears of each file that goes before the folder does.
  for (const session of ["one", "two"]) rmSync(home.at(logOf(session)));
  await Bun.sleep(100);
  rmSync(home.at(".cache"), { recursive: true });
  await until(() => home.list(AGENTS).length === 3, "both logs and the item");
  const other = await home.beside();
  for (const one of [home, other]) await one.shows(["done", "Done."], ["needs_you", "make"]);
  other.services.pending.answer(id, { behavior: "allow" });
  expect(await output).toContain('"allow"');
  await home.shows(["done", "Done."], ["working", ""]);
  expect([...home.notified, ...other.notified].filter(({ body }) => body === "Done.")).toHaveLength(1);
});

test("a waiting hook outlasts a line that makes no sense, and writes nothing back with no listener", async () => {
  const output = home.hook("PermissionRequest", MAKE);
  const asked = home.call(["ask", "Ship?"]);
  await until(() => home.services.pending.open().length === 2);
  appendFileSync(home.at(logOf("one")), '{"id":"x","settles":null,"ran":7}\n');
  await Bun.sleep(50);
  home.crash();
  rmSync(home.at(".cache"), { recursive: true });
  await expect(asked).rejects.toThrow("the request was deleted");
  await Bun.sleep(600);
  expect(home.list(".cache")).toEqual([]);
  await home.listen();
  const { id } = await until(
    () => home.list(AGENTS).some((name) => name.endsWith(".item")) && home.services.pending.open()[0],
  );
  home.services.pending.answer(id, { behavior: "allow" });
  expect(await output).toContain('"allow"');
});

test("a waiting hook ends with no decision once its files stay deleted, as after an uninstall", async () => {
  const output = home.hook("PermissionRequest", MAKE);
  await home.item();
  home.crash();
  const { deleted } = PERMISSION_TIMES;
  PERMISSION_TIMES.deleted = 0;
  home.defer(() => Object.assign(PERMISSION_TIMES, { deleted }));
  rmSync(home.at(".cache"), { recursive: true });
  expect([await output, home.list(".cache")]).toEqual(["", []]);
});

test("a permission is still this host's after the host is renamed", async () => {
  home.crash();
  const output = home.hook("PermissionRequest", MAKE);
  const [ring] = home
    .mail()
    .filter((name) => name.endsWith(".ring"))
    .map((name) => `.cache/ovvi/rpc/${name}`);
  for (const path of [ring, logOf("one")])
    home.write(path, home.read(path).replace(/(host=|"host":")[^\0"]*/, "$1former"));
  await home.listen();
  home.services.pending.answer((await home.item()).id, { behavior: "allow" });
  expect(await output).toContain('"allow"');
});

test("an event that 0.2.0 queued keeps its time, and changes nothing that came after it", async () => {
  home.crash();
  for (const session_id of ["one", "old"]) {
    const slot = new Slot(home);
    slot.write("in", JSON.stringify({ hook_event_name: "Stop", session_id, last_assistant_message: "Hours ago" }));
    slot.post(
      requestOf("agent-event", "claude"),
      fields("ovvi-ring", "1", "pane=desk", "detached=left", "timeout=86400"),
    );
    age(slot.path("req"), 3 * 3600);
  }
  const output = home.hook("PermissionRequest", MAKE);
  await home.listen();
  await until(() => !home.mail().some((name) => name.endsWith(".in")));
  await home.shows(["needs_you", "make"], ["done", "Hours ago"]);
  expect(Date.now() - home.services.agents.all().find(({ state }) => state === "done").since).toBeGreaterThan(
    2.9 * 3_600_000,
  );
  home.services.pending.answer((await home.item()).id, { behavior: "allow" });
  expect(await output).toContain('"allow"');
});

test("with no listener, the logs stay bounded, and neither chatter nor short sessions push out a dialog", async () => {
  home.crash();
  await home.hook("Notification", { notification_type: "elicitation_dialog", message: "Which one?" });
  for (let n = 0; n < 500; n++) {
    await home.hook("PostToolUse", {
      tool_name: "Read",
      tool_input: { file_path: `${n}` },
      agent_id: n % 2 ? "a" : undefined,
    });
    await home.hook(n % 4 ? "SessionStart" : "SessionEnd", { session_id: `short ${n}` });
    await home.hook("UserPromptSubmit", { session_id: "long", prompt: "x".repeat(5000) });
  }
  const sizes = home.list(AGENTS).map((name) => statSync(home.at(`${AGENTS}/${name}`)).size);
  expect(sizes.length).toBeLessThanOrEqual(MAX_LOGS + 1);
  expect(Math.max(...sizes)).toBeLessThan(LOG_BYTES + 3000);
  await home.listen();
  const listed = home.services.agents.all().filter(({ state }) => state !== "idle");
  expect(listed.map(({ text }) => text).sort()).toEqual(["Which one?", `${"x".repeat(1999)}…`]);
  expect(home.services.coverage.gapOf("local")).toBe("too_many");
});

test("a machine that cannot be written is not called quiet", async () => {
  const { coverage, view } = home.services;
  expect(coverage.gapOf("local")).toBeUndefined();
  home.machine.presence.write = () => Promise.reject(Object.assign(new Error("no space"), { code: "ENOSPC" }));
  home.window();
  view.windows.changes.announce();
  expect(await until(() => coverage.gapOf("local"))).toBe("cannot_write");
  expect(coverage.gapOf("another")).toBe("not_connected");
});
