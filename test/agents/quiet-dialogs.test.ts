// The states that no hook reports. The records have the fields that the real Copilot CLI writes.
import { expect, test } from "bun:test";
import { appendFileSync } from "node:fs";
import { SETTLE_MS } from "../../src/agents/hooked.ts";
import { withScreen } from "../../src/agents/quiet-dialogs.ts";
import { InProcess } from "../support/in-process.ts";
import { until } from "../support/wait.ts";
import { fixture } from "./recorded.ts";

/** A Copilot in a bare terminal, in the middle of a turn. */
async function copilotAtWork(prompt: string, agentMode = "interactive") {
  const home = await InProcess.start();
  const path = home.write(".copilot/session-state/one/events.jsonl", "");
  const record = (type: string, data = {}, agentId?: string) =>
    appendFileSync(path, `${JSON.stringify({ type, data, agentId, timestamp: new Date() })}\n`);
  function hook(name: string, fields = {}) {
    const timestamp = new Date().toISOString();
    record("hook.start");
    return home.hook(name, { timestamp, ...fields }, { agent: "copilot" });
  }
  home.window();
  await hook("UserPromptSubmit", { prompt });
  record("user.message", { content: prompt, agentMode });
  return Object.assign(home, { record, says: hook });
}

test.concurrent("a plan's dialog needs the person, who is told, until the plan is answered", async () => {
  await using home = await copilotAtWork("[[PLAN]] Make one. Please:\n1. Look\n\nMy request: Add a cart");
  await home.shows(["working", "Add a cart"]);
  home.record("tool.execution_start", { toolName: "exit_plan_mode" });
  await home.shows(["needs_you", "Its plan is ready for review."]);
  await until(() => home.notified.length === 1, "the notification");
  home.record("assistant.turn_end");
  await home.shows(["working", "Add a cart"]);
});

test.concurrent("a subagent's permission outlasts its parent's turn, which is over only when the subagent is", async () => {
  await using home = await copilotAtWork("Delegate");
  home.record("subagent.started", {}, "helper");
  home.record("permission.requested", { requestId: "a", permissionRequest: { fullCommandText: "rm x" } }, "helper");
  await home.says("Notification", { notification_type: "permission_prompt", message: "Run command: rm x" });
  home.record("assistant.message", { content: "Launched." });
  await home.says("Stop");
  await home.shows(["needs_you", "Run command: rm x"]);
  home.record("permission.completed", { requestId: "a" }, "helper");
  await home.shows(["working", "Launched."]);
  home.record("subagent.completed", {}, "helper");
  await until(() => home.services.agents.all()[0].state === "done", "the turn's end");
});

test.concurrent("autopilot finishes once, with its summary", async () => {
  await using home = await copilotAtWork("Go", "autopilot");
  await home.says("Stop");
  await home.says("UserPromptSubmit", { prompt: "You have not yet marked the task as complete." });
  await home.shows(["working", ""]);
  home.record("session.task_complete", { summary: "All finished." });
  await home.says("Stop");
  await home.shows(["done", "All finished."]);
  await until(() => home.notified.length > 0, "the notification");
  expect(home.notified.map(({ body }) => body)).toEqual(["All finished."]);
});

test.concurrent("Codex's failure is announced with no window open", async () => {
  await using home = await InProcess.start();
  await home.stop();
  const failure = fixture("codex.jsonl").match(/^.*"task_complete".*"error":\{.*\n/m)[0];
  const transcript_path = home.write("rollout-one.jsonl", `${"{}\n".repeat(20_000)}${failure}`);
  await home.hook("UserPromptSubmit", { prompt: "Go", transcript_path }, { agent: "codex" });
  // A listener polls as it starts, but only an agent whose last event has settled.
  const log = `.cache/ovvi/agents/${home.list(".cache/ovvi/agents").find((name) => name.includes("codex"))}`;
  home.write(log, home.read(log).replace(/"time":\d+/, `"time":${Date.now() - SETTLE_MS}`));
  await home.listen();
  expect(await until(() => home.notified[0])).toMatchObject({
    title: expect.stringContaining("failed"),
    body: expect.stringContaining("The model is away."),
  });
});

test("a screen opens a dialog that left no trace, keeps it open, and closes it", async () => {
  const screen = async () => JSON.parse(fixture("gemini-screens.json")).model;
  const target = { session: { controls: { screen } }, pane: {} };
  const find = (state: string, shows: string, polled?: object) =>
    withScreen(polled, { state }, target, { look: async () => ({ shows }) });
  expect(await find("working", "dialog")).toEqual({ state: "needs_you", text: "Select Model" });
  expect(await find("needs_you", "dialog", { state: "working" })).toBeUndefined();
  expect([await find("needs_you", "turn"), await find("needs_you", "box")]).toEqual([
    { state: "working" },
    { state: "working" },
  ]);
  expect(await find("working", "box")).toBeUndefined();
});
