import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { Changes } from "../../src/async/changes.ts";
import { Call } from "../../src/client/call.ts";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";
import { agentsApi } from "../../src/listener/control/agents.ts";
import { watchWorld } from "../../src/server/api/world.ts";
import { worldUpdates } from "../../src/server/api/world-updates.ts";
import { promptRecord } from "../support/agent.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";

let home: InProcess;
beforeEach(async () => {
  home = await InProcess.start();
});
afterEach(() => home[Symbol.asyncDispose]());

const shell = (command: string) => ({ tool_name: "Bash", tool_input: { command } });
const ask = (command: string, fields = {}) => home.hook("PermissionRequest", { ...shell(command), ...fields });
const titles = () => home.notified.map(({ title }) => title);
const decisionIn = (output: string) => JSON.parse(output).hookSpecificOutput.decision;
const opened = (count: number) =>
  until(() => home.services.pending.open().length === count && home.services.pending.open());
const listed = async () => (await agentsApi(home.services, () => [home.machine]).list({})).agents;

/** An event as a hook of 0.2.0 sends it. Gives what that hook would print. */
async function sendAsBefore(hook_event_name: string, fields: object, ...flags: string[]) {
  const input = Buffer.from(JSON.stringify({ hook_event_name, session_id: "one", cwd: "/shop", ...fields }));
  const request = { cwd: home.path, argv: ["agent-event", "claude", ...flags], input, timeout: 20 };
  const { code, stdout } = await new Call(request, home.env).answer();
  return code === 0 ? stdout.trim() : "";
}

function updates() {
  const remotes = { changes: new Changes(), keepers: () => [] };
  const context = { ...home.services, local: home.machine, remotes, store: home.store, origin: loopbackOrigin(20_000) };
  const [stop, all] = [new AbortController(), []];
  home.defer(() => stop.abort());
  void (async () => {
    for await (const update of worldUpdates(watchWorld(context, "", stop.signal))) all.push(JSON.stringify(update));
  })();
  return all;
}

describe("an agent", () => {
  test("follows a turn, and only its end is news", async () => {
    await home.hook("SessionStart");
    await home.shows(["idle", ""]);
    await home.hook("UserPromptSubmit", { prompt: "Fix the retries" });
    await home.shows(["working", "Fix the retries"]);
    await home.hook("Stop", { last_assistant_message: "They are fixed." });
    await home.hook("Notification", { notification_type: "idle_prompt", message: "Claude is waiting for your input" });
    await home.shows(["done", "They are fixed."]);
    await until(() => titles().length > 0);
    await home.hook("SessionEnd");
    await home.shows();
    expect(titles()).toEqual(['"Fix the retries" finished']);
  });

  test("that finishes and quits at once is still announced", async () => {
    await Promise.all([home.hook("Stop", { last_assistant_message: "Done." }), home.hook("SessionEnd")]);
    expect(await until(() => home.notified[0])).toMatchObject({ title: "Claude finished in shop", body: "Done." });
    await home.shows();
  });

  test("has a rate limit of its own", async () => {
    for (const session_id of "abcdefgh") await home.hook("Stop", { session_id, last_assistant_message: session_id });
    await until(() => home.notified.length === 8);
    expect(home.notified.map(({ body }) => body).sort()).toEqual([..."abcdefgh"]);
  });

  test("has its notification read once the person has acted", async () => {
    await home.hook("Stop", { last_assistant_message: "Done." });
    await until(() => home.store.inbox.unread().size === 1);
    await home.hook("UserPromptSubmit", { prompt: "More" });
    await until(() => home.store.inbox.unread().size === 0);
  });

  test("outlasts a restart", async () => {
    await home.hook("Stop", { last_assistant_message: "Done." });
    await home.shows(["done", "Done."]);
    home.crash();
    await home.listen();
    expect(home.services.agents.all()).toMatchObject([{ state: "done", text: "Done." }]);
  });

  test("goes with its process, and takes its permission along", async () => {
    home.window();
    const agent = Bun.spawn(["sleep", "60"]);
    home.defer(() => agent.kill());
    const output = sendAsBefore("PermissionRequest", shell("make"), "--decide", "--pid", String(agent.pid));
    await home.item();
    agent.kill("SIGKILL");
    await home.shows();
    expect(await output).toBe("");
  });

  test("knows its repository, branch and title, wherever its transcript is", async () => {
    const script = "git init -q shop && cd shop && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty";
    await home.run(["sh", "-c", `${script} && git worktree add -qb feat/retries ../retries`]);
    const transcript = (name: string, ...records: object[]) => ({
      session_id: name,
      transcript_path: home.write(
        `config/projects/p/${name}.jsonl`,
        records.map((one) => `${JSON.stringify(one)}\n`).join(""),
      ),
    });
    const made = { type: "ai-title", aiTitle: "Back off" };
    await home.hook("SessionStart", {
      ...transcript("a", promptRecord("/clear"), promptRecord("Fix\nit")),
      cwd: home.path,
    });
    await home.hook("StopFailure", { ...transcript("b", promptRecord("Fix it"), made), cwd: home.at("retries") });
    await home.hook("Stop", transcript("c", { type: "custom-title", customTitle: "Mine" }, made));
    await home.hook("UserPromptSubmit", { session_id: "d", prompt: "With no transcript" });
    await until(() => home.services.agents.all().length === 4);
    expect((await listed()).map(({ state, title, repository, branch }) => [state, title, repository, branch])).toEqual([
      ["failed", "Back off", "shop", "feat/retries"],
      ["done", "Mine", null, null],
      ["working", "With no transcript", null, null],
      ["idle", "Fix it", null, null],
    ]);
  });

  test("has a card whose request has overtaken the news of its first hook", async () => {
    const wake = home.sleep();
    await home.hook("UserPromptSubmit", { prompt: "Work" });
    const { stat } = home.machine.files;
    home.machine.files.stat = (params) => {
      if (params.path.endsWith(".events")) wake();
      return stat(params);
    };
    const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" };
    await home.call(["open", home.write("plan.md", "# Plan")], { env });
    wake();
    await home.shows(["working", "Work"]);
    const { agents, cardOwners } = home.services;
    expect(cardOwners.cardsOf(agents.all()[0].id).size).toBe(1);
  });

  test("has the question that it asks, unless only a sandbox says that it asks", async () => {
    await home.hook("UserPromptSubmit", { prompt: "Work" });
    await home.shows(["working", "Work"]);
    const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" };
    const ways = [{ mailboxes: ["sandbox"] }, { mailboxes: ["sandbox"], vouches: true }, {}];
    const asked = [];
    for (const [at, way] of ways.entries()) {
      asked.push(home.call(["ask", `Question ${at}`], { ...way, env }));
      await opened(at + 1);
    }
    const ids = (await opened(3)).map(({ id }) => id);
    expect(await listed()).toMatchObject([{ state: "needs_you", text: "Question 1", waiting: ids.slice(1) }]);
    const other = await home.beside();
    expect(other.services.agents.all()[0].items.toSorted()).toEqual(ids.slice(1).sort());
    for (const id of ids) home.services.pending.answer(id, "yes");
    await Promise.all(asked);
    await home.shows(["working", "Work"]);
  });

  test("sends a window only what has changed", async () => {
    for (let n = 0; n < 200; n++) {
      await home.hook("SessionStart", { session_id: `s${n}` });
      const sender = {
        machineId: "local",
        machine: "",
        session: "",
        pane: "",
        agent: null,
        source: "",
        confined: false,
      };
      home.store.inbox.add({ ...sender, time: "", title: "Old", body: "x".repeat(500), request: null });
    }
    await until(() => home.services.agents.all().length === 200);
    const sent = updates();
    await until(() => sent.join().includes("inbox"));
    sent.length = 0;
    await home.hook("Stop", { session_id: "s7", last_assistant_message: "Done at last." });
    await until(() => sent.join().includes("Claude finished") && sent.join().includes('"done"'));
    expect(sent.join("").length).toBeLessThan(2000);
  });
});

describe("a permission", () => {
  test("is allowed from a window, and notifies once for its two events", async () => {
    const output = ask("rm -r build");
    const item = await home.item();
    await home.hook("Notification", {
      notification_type: "permission_prompt",
      message: "Claude needs your permission",
    });
    expect(item.payload).toMatchObject({ tool: "Bash", command: "rm -r build" });
    await until(() => titles().length > 0);
    expect(home.services.agents.all()).toMatchObject([{ state: "needs_you", items: [item.id] }]);
    home.services.pending.answer(item.id, { behavior: "allow" });
    expect(decisionIn(await output)).toEqual({ behavior: "allow" });
    await home.shows(["working", ""]);
    expect([titles(), home.store.inbox.all()]).toEqual([["Claude needs you in shop"], []]);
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
    await home.shows(["needs_you", "make"]);
  });

  test("ends when its own tool has run, though the same command waits twice", async () => {
    const [first, second, other] = [ask("make"), ask("make"), ask("make test")];
    const { id } = (await opened(3)).find(({ payload }) => payload.command === "make");
    home.services.pending.answer(id, { behavior: "allow" });
    expect(decisionIn(await Promise.race([first, second]))).toEqual({ behavior: "allow" });
    for (const command of ["make", "make test"]) await home.hook("PostToolUse", shell(command));
    expect(await other).toBe("");
    expect(await opened(1)).toMatchObject([{ payload: { command: "make" } }]);
    await home.hook("Stop");
    expect(await Promise.all([first, second])).toContain("");
  });

  test("cannot be given by `ovvi answer`, or with a rule that the agent did not suggest", async () => {
    const output = ask("make");
    const { id } = await home.item();
    const { pending } = home.services;
    expect(() => pending.answerByVerb(id, "yes")).toThrow("takes a click in the window");
    expect(() => pending.answer(id, { behavior: "allow", always: 0 })).toThrow("suggested no such rule");
    await home.hook("SessionEnd");
    expect(await output).toBe("");
  });

  test.each(["stop", "crash"])("is back under the same id after the listener's %s", async (how) => {
    const output = ask("make");
    const { id } = await home.item();
    await home[how]();
    await home.listen();
    home.services.pending.answer(id, { behavior: "allow" });
    expect(decisionIn(await output)).toEqual({ behavior: "allow" });
  });

  test("from a hook of 0.2.0 can be allowed", async () => {
    const output = sendAsBefore("PermissionRequest", shell("make"), "--decide");
    home.services.pending.answer((await home.item()).id, { behavior: "allow" });
    expect(decisionIn(await output)).toEqual({ behavior: "allow" });
  });

  test("many large ones leave the window's update small enough to send", async () => {
    const outputs = Array.from({ length: 50 }, (_, n) => ask(`echo ${"é".repeat(50_000)}`, { session_id: `s${n}` }));
    await opened(50);
    const sent = updates();
    const update = await until(() => sent.find((text) => text.includes('"pending"')));
    expect(Buffer.byteLength(update)).toBeLessThan(4 * 1024 * 1024);
    expect(JSON.parse(update).world.is.pending.length).toBeGreaterThan(10);
    for (const { id } of home.services.pending.open()) home.services.pending.answer(id, null);
    await Promise.all(outputs);
  });
});
