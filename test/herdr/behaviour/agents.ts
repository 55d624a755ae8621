import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { until } from "../../support/wait.ts";
import { openBench } from "./bench.ts";

const CLAUDE = `#!/bin/sh
title() { printf '\\033]0;%s\\007' "$1"; }
stty -echo; title '✳ Claude Code'; echo "args: $2"
read -r prompt; title '⠋ Claude Code'; echo "got $prompt"
read -r _; title 'Claude Code'; printf 'Do you want to proceed?\\n❯ 1. Yes\\n  2. No\\nEsc to cancel\\n'
read -r _
`;

export function agents() {
  test("a started agent takes prompts once it is ready, and none while it is blocked", async () => {
    await using bench = await openBench();
    writeFileSync(`${bench.home}/.local/bin/claude`, CLAUDE, { mode: 0o755 });
    const start = { name: "bot", kind: "claude", pane_id: "w1:p1", args: ["--model", "two words"] };
    const prompt = { target: "bot", text: "hello" };
    const agent = async () => (await bench.call("agent.get", { target: "bot" })).agent;

    expect((await bench.call("agent.start", start)).agent).toMatchObject({ name: "bot", launch_pending: true });
    expect(await bench.refusal("agent.prompt", prompt)).toBe("agent_not_ready");
    expect(await bench.refusal("agent.start", { ...start, name: "other" })).toBe("agent_pane_busy");
    await until(async () => (await agent()).interactive_ready);
    expect(await agent()).toMatchObject({
      agent: "claude",
      agent_status: "idle",
      terminal_title_stripped: "Claude Code",
    });

    await bench.call("agent.prompt", prompt);
    expect(await bench.shows("w1:p1", "got hello")).toContain("args: two words");
    await until(async () => (await agent()).agent_status === "working");
    await bench.call("agent.send_keys", { target: "bot", keys: ["enter"] });
    await until(async () => (await agent()).agent_status === "blocked");
    expect(await bench.refusal("agent.prompt", prompt)).toBe("agent_blocked");
    await bench.call("agent.send_keys", { target: "bot", keys: ["enter"] });
    await until(async () => (await bench.call("agent.list")).agents.length === 0);
  });

  test("a reported agent that finishes out of view is done until its tab is seen", async () => {
    await using bench = await openBench();
    await bench.call("tab.create");
    const bot = { pane_id: "w1:p2", source: "custom:bot", agent: "bot" };
    await bench.call("pane.report_agent", { ...bot, state: "blocked" });
    const heard = await bench.subscribe({ type: "pane.agent_status_changed", pane_id: "w1:p2" });
    const becomes = async (status: string) => expect((await until(() => heard.shift())).data.agent_status).toBe(status);

    await bench.call("pane.report_agent", { ...bot, state: "working" });
    await becomes("working");
    await bench.call("pane.report_agent", { ...bot, state: "idle" });
    await becomes("done");
    expect((await bench.call("session.snapshot")).snapshot).toMatchObject({
      workspaces: [{ agent_status: "done" }],
      agents: [{ pane_id: "w1:p2", agent: "bot" }],
    });
    expect(await bench.refusal("agent.prompt", { target: "w1:p2", text: "hello" })).toBe("agent_not_ready");
    await bench.call("tab.focus", { tab_id: "w1:t2" });
    await becomes("idle");
    await bench.call("pane.release_agent", bot);
    await becomes("unknown");
  });

  test("a conversation counts only from herdr's own source, and claude's state never does", async () => {
    await using bench = await openBench();
    const claude = { pane_id: "w1:p1", agent: "claude" };
    await bench.call("pane.report_agent_session", { ...claude, source: "ovvi", agent_session_id: "ours" });
    expect((await bench.pane("w1:p1")).agent_session).toBeUndefined();
    await bench.call("pane.report_agent_session", { ...claude, source: "herdr:claude", agent_session_id: "theirs" });
    await bench.call("pane.report_agent", { ...claude, source: "herdr:claude", state: "working" });
    // Once named, it also shuts out other sources and a second id that gives no reason.
    await bench.call("pane.report_agent", { ...claude, source: "custom:bot", state: "working" });
    await bench.call("pane.report_agent_session", { ...claude, source: "herdr:claude", agent_session_id: "second" });
    expect(await bench.pane("w1:p1")).toMatchObject({
      agent_status: "unknown",
      agent_session: { kind: "id", value: "theirs" },
    });
  });
}
