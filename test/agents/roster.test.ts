import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { Changes } from "../../src/async/changes.ts";
import { Call } from "../../src/client/call.ts";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";
import { watchWorld } from "../../src/server/api/world.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

let home: InProcess;
beforeEach(async () => {
  home = await InProcess.start();
});
afterEach(() => home[Symbol.asyncDispose]());

const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command }, ovvi_call: command.slice(0, 20) });

/** Gives what the hook would print. */
async function send(name: string, fields: object = {}, flags: string[] = []) {
  const event = { hook_event_name: name, session_id: "one", cwd: "/home/ada/shop", ...fields };
  const input = new TextEncoder().encode(JSON.stringify(event));
  const request = { cwd: home.path, argv: ["agent-event", "claude", ...flags], input, timeout: 20 };
  const { code, stdout } = await new Call(request, home.env).answer();
  return code === 0 ? stdout.trim() : "";
}

const ask = (command: string, fields = {}) => send("PermissionRequest", { ...shell(command), ...fields }, ["--decide"]);
const states = () => home.services.roster.entries().map(({ state, text }) => [state, text]);
const titles = () => home.notified.map(({ title }) => title);
const decisionIn = (output: string) => JSON.parse(output).hookSpecificOutput.decision;

describe("an agent's entry", () => {
  test("follows a turn, and only its end is news", async () => {
    await send("SessionStart");
    expect(states()).toEqual([["idle", ""]]);
    await send("UserPromptSubmit", { prompt: "Fix the retries" });
    expect(states()[0][0]).toBe("working");
    await send("Stop", { last_assistant_message: "They are fixed." });
    expect(states()).toEqual([["done", "They are fixed."]]);
    await send("Notification", { notification_type: "idle_prompt", message: "Claude is waiting for your input" });
    expect(states()).toEqual([["done", "They are fixed."]]);
    expect(titles()).toEqual(["Claude finished in shop"]);
    await send("SessionEnd");
    expect(states()).toEqual([]);
  });

  test("each agent has a rate limit of its own", async () => {
    for (const session_id of "abcdefgh") await send("Stop", { session_id, last_assistant_message: session_id });
    expect(home.notified.map(({ body }) => body)).toEqual([..."abcdefgh"]);
  });

  test("its notification is read once the person has acted", async () => {
    await send("Stop", { last_assistant_message: "Done." });
    expect(home.store.inbox.unread().size).toBe(1);
    await send("UserPromptSubmit", { prompt: "More" });
    expect(home.store.inbox.unread().size).toBe(0);
  });

  test("outlasts a restart", async () => {
    await send("Stop", { last_assistant_message: "Done." });
    home.crash();
    await home.listen();
    expect(states()).toEqual([["done", "Done."]]);
  });

  test("goes with its process, and takes its permission along", async () => {
    home.window();
    const agent = Bun.spawn(["sleep", "60"]);
    home.defer(() => agent.kill());
    const output = send("PermissionRequest", shell("make"), ["--decide", "--pid", String(agent.pid)]);
    await home.item();
    agent.kill("SIGKILL");
    await until(() => states().length === 0, "the entry to go");
    expect(await output).toBe("");
  });
});

describe("a permission", () => {
  test("is allowed from a window, and notifies once for its two events", async () => {
    const output = ask("rm -r build");
    const item = await home.item();
    await send("Notification", { notification_type: "permission_prompt", message: "Claude needs your permission" });
    expect(item.payload).toMatchObject({ tool: "Bash", command: "rm -r build" });
    expect(home.services.roster.entries()).toMatchObject([{ state: "needs_you", item: item.id }]);
    home.services.pending.answer(item.id, { behavior: "allow" });
    expect(decisionIn(await output)).toEqual({ behavior: "allow" });
    expect(states()[0][0]).toBe("working");
    expect(titles()).toEqual(["Claude needs you in shop"]);
  });

  test("is denied with a message", async () => {
    const output = ask("rm -r build");
    home.services.pending.answer((await home.item()).id, { behavior: "deny", message: "Use make clean" });
    expect(decisionIn(await output)).toMatchObject({ behavior: "deny", message: "Use make clean" });
  });

  test("that is dismissed decides nothing, and the agent still waits", async () => {
    const output = ask("make");
    home.services.pending.answer((await home.item()).id, null);
    expect(await output).toBe("");
    expect(states()[0][0]).toBe("needs_you");
  });

  test("ends when its tool has run, and leaves the agent's other one open", async () => {
    const first = ask("make");
    await home.item();
    const second = ask("make test");
    await until(() => home.services.pending.open().length === 2, "both permissions");
    await send("PostToolUse", { ...shell("make"), agent_id: "a subagent" });
    expect(await first).toBe("");
    expect(home.services.pending.open()).toMatchObject([{ payload: { command: "make test" } }]);
    await send("Stop");
    expect(await second).toBe("");
  });

  test("cannot be given by `ovvi answer`, or with a rule that the agent did not suggest", async () => {
    const output = ask("make");
    const { id } = await home.item();
    const { pending } = home.services;
    expect(() => pending.answerByVerb(id, "yes")).toThrow("takes a click in the window");
    expect(() => pending.answer(id, { behavior: "allow", always: 0 })).toThrow("suggested no such rule");
    await send("SessionEnd");
    expect(await output).toBe("");
  });

  test("many large ones leave the window's update small enough to send", async () => {
    const outputs = Array.from({ length: 50 }, (_, n) => ask(`echo ${"é".repeat(50_000)}`, { session_id: `s${n}` }));
    await until(() => home.services.pending.open().length === 50, "the permissions");
    const context = {
      ...home.services,
      local: home.machine,
      remotes: { changes: new Changes(), keepers: () => [] },
      store: home.store,
    };
    const updates = watchWorld({ ...context, origin: loopbackOrigin(20_000) } as never, "", AbortSignal.timeout(5000));
    let update: object = {};
    while (!("pending" in update)) update = (await updates.next()).value;
    expect(Buffer.byteLength(JSON.stringify(update))).toBeLessThan(4 * 1024 * 1024);
    expect((update.pending as []).length).toBeGreaterThan(10);
    for (const { id } of home.services.pending.open()) home.services.pending.answer(id, null);
    await Promise.all(outputs);
  });
});
