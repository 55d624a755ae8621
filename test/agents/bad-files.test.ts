import { afterEach, beforeEach, expect, test } from "bun:test";
import { appendFileSync, renameSync, rmSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { hostname } from "node:os";
import { detach } from "../../src/client/detached.ts";
import { collect } from "../../src/collect/collect.ts";
import { LOG_BYTES, logName, MAX_LOGS } from "../../src/protocol/agent-log.ts";
import { InProcess } from "../support/in-process.ts";
import { fields, requestOf, Slot } from "../support/slot.ts";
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
  rmSync(home.at(logOf("two")));
  await Bun.sleep(50);
  rmSync(home.at(".cache"), { recursive: true });
  await until(() => home.list(AGENTS).length === 3, "both logs and the item");
  const other = await home.beside();
  for (const one of [home, other]) await one.shows(["done", "Done."], ["needs_you", "make"]);
  other.services.pending.answer(id, { behavior: "allow" });
  expect(await output).toContain('"allow"');
  await home.shows(["done", "Done."], ["working", ""]);
  expect([...home.notified, ...other.notified].filter(({ body }) => body === "Done.")).toHaveLength(1);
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
    await home.hook("SessionEnd", { session_id: `short ${n}` });
    await home.hook("UserPromptSubmit", { session_id: "long", prompt: "x".repeat(5000) });
  }
  const sizes = home.list(AGENTS).map((name) => statSync(home.at(`${AGENTS}/${name}`)).size);
  expect(sizes.length).toBeLessThanOrEqual(MAX_LOGS + 1);
  expect(Math.max(...sizes)).toBeLessThan(LOG_BYTES + 3000);
  await home.listen();
  await home.shows(["needs_you", "Which one?"], ["working", `${"x".repeat(1999)}…`]);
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
