import { expect, test } from "bun:test";
import { existsSync, renameSync } from "node:fs";
import { Chromium } from "../../support/browser.ts";
import { OVVI } from "../../support/home.ts";
import { Laptop } from "../../support/laptop.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { pushServer } from "../../support/push-server.ts";
import { sshHost } from "../../support/ssh.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { SETUPS } from "./setups.ts";

const AWAY = { visible: false, active: false };
const ALLOW = { behavior: "allow" };
const bash = (command: string, more = {}) => [
  [{ tool: "Bash", input: { command, ...more } }],
  [{ text: `Past ${command}.` }],
];

/** An MCP server whose one tool opens a dialog. */
const ASKING_SERVER = `let call;
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
for await (const line of console) {
  const { id, method, params } = JSON.parse(line);
  const serverInfo = { name: "picker", version: "1" };
  if (method === "initialize") send({ id, result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } });
  else if (method === "tools/list") send({ id, result: { tools: [{ name: "pick", inputSchema: { type: "object" } }] } });
  else if (method === "tools/call") {
    call = id;
    send({ id: "asked", method: "elicitation/create", params: { message: "Which one?", requestedSchema: { type: "object", properties: {} } } });
  } else if (id === "asked") send({ id: call, result: { content: [{ type: "text", text: "picked" }] } });
  else if (id !== undefined) send({ id, error: { code: -32601, message: "no such method" } });
}`;

/** Claude Code on a host that has a listener of its own, and that a laptop reaches over SSH. Neither knows its folder. */
async function twoListeners(laptop: Laptop, script: object) {
  const [box, phone, model] = [await sshHost(laptop, "box"), pushServer(laptop), SETUPS.claude.serve(script)];
  laptop.defer(() => model.stop(true));
  box.write("project/greeting.txt", "hello\n");
  await box.run(["git", "init", "-qb", "retries", "project"]);
  SETUPS.claude.configure(box, new URL(model.url).origin);
  const allow = ["Bash(sleep:*)", "mcp__picker__pick"];
  box.write("elsewhere/settings.json", JSON.stringify({ permissions: { allow, disableAutoMode: "disable" } }));
  const picker = { type: "stdio", command: process.execPath, args: [box.write("picker.js", ASKING_SERVER)] };
  box.write(".claude.json", JSON.stringify({ ...JSON.parse(box.read(".claude.json")), mcpServers: { picker } }));
  renameSync(box.at(".claude.json"), box.at("elsewhere/.claude.json"));
  box.config(`name = "devbox"\n${phone.setting}`);
  const [boxListener] = await Promise.all([box.serve(), laptop.listen()]);
  await laptop.add("box");
  const env = { CLAUDE_CONFIG_DIR: box.at("elsewhere") };
  expect(await box.ovvi(["setup", "claude", "--write"], { env })).toMatchObject({ code: 0 });
  const windows = await Promise.all([laptop, box].map((home) => PairedWindow.open(home, AWAY)));
  const terminal = await stage(box, ["claude"], env);
  await terminal.sees("Claude Code v");
  const comes = <Value>(condition: () => Value, ms = 20_000) =>
    until(condition, undefined, ms).catch(async (error) => {
      const agents = JSON.stringify(windows.map(({ world }) => world.agents));
      throw new Error(`${error.message}\n${agents}\n${await terminal.sees("")}`);
    });
  const both = (state: string, text = "") =>
    comes(() =>
      windows.every(
        ({ world: { agents } }) => agents.length === 1 && agents[0].state === state && agents[0].text.includes(text),
      ),
    );
  function sleep() {
    process.kill(laptop.listener.pid, "SIGSTOP");
    return { [Symbol.dispose]: () => void process.kill(laptop.listener.pid, "SIGCONT") };
  }
  return { ...terminal, box, boxListener, phone, windows, comes, both, sleep };
}

test("claude is answered through either listener, whether it asks before the laptop sleeps or after", async () => {
  await using laptop = new Laptop();
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const questions = [{ question: "Which?", header: "Colour", options, multiSelect: false }];
  const { box, boxListener, phone, windows, say, sees, comes, both, sleep } = await twoListeners(laptop, {
    Before: bash("touch before"),
    After: [[{ tool: "AskUserQuestion", input: { questions } }], [{ text: "Painted." }]],
    Ask: [[{ tool: "mcp__ovvi__ask", input: { question: "Ship it?" } }], [{ text: "Shipped." }]],
    Alone: bash("touch alone"),
  });
  const [atLaptop, atBox] = windows;
  const answer = async ({ api, world }: PairedWindow, answer: unknown) =>
    api.pending.answer({ id: (await comes(() => world.pending[0])).id, answer });

  await say("Before");
  await both("needs_you", "touch before");
  expect(await phone.nth(1)).toMatchObject({ title: '"Before" needs you', priority: "high" });
  {
    using _ = sleep();
    await answer(atBox, ALLOW);
    await phone.nth(2);
  }
  await both("done", "Past touch before.");
  {
    using _ = sleep();
    await say("After");
    await phone.nth(3);
  }
  await both("needs_you", "Which?");
  await answer(atLaptop, { ...ALLOW, answers: { "Which?": "Blue" } });
  await sees("Which? → Blue");
  await both("done", "Painted.");

  await say("Ask");
  await both("needs_you", "Ship it?");
  await comes(() => phone.pushes.some((push) => JSON.stringify(push).includes("Ship it?")));
  await answer(atBox, "yes");
  await both("done", "Shipped.");
  for (const home of [laptop, box]) {
    const listed = { program: "claude", repository: "project", branch: "retries", title: "Before", pane: "%0" };
    expect((await home.ovvi(["agents", "--json"])).json).toMatchObject([listed]);
  }
  const [{ id }] = atLaptop.world.agents;
  // Claude Code can write the turn's last record after its Stop hook has run.
  let lastSaid: string;
  for await (const { entries } of atLaptop.api.chat.follow({ agent: id }, AbortSignal.timeout(5000))) {
    lastSaid = entries?.at(-1)?.text;
    if (lastSaid === "Shipped.") break;
  }
  expect(lastSaid).toBe("Shipped.");

  await Promise.all([laptop.listener.stop(), boxListener.stop()]);
  await say("Alone");
  await sees("Do you want to");
  await laptop.listen();
  await answer(await PairedWindow.open(laptop, AWAY), ALLOW);
  await comes(() => existsSync(box.at("project/alone")));
  expect(phone.pushes.filter(({ priority }) => priority === "high")).toHaveLength(3);
});

test("claude's background tasks, an MCP server's dialog and an Escape read the same on both", async () => {
  await using laptop = new Laptop();
  const helper = { description: "Help", prompt: "Inner", subagent_type: "general-purpose", run_in_background: true };
  const { windows, say, sees, press, comes, both } = await twoListeners(laptop, {
    Delegate: [[{ tool: "Agent", input: helper }], [{ text: "Delegated." }], [{ text: "Helped." }]],
    Inner: bash("sleep 4"),
    Pick: [[{ tool: "mcp__picker__pick", input: {} }], [{ text: "Picked." }]],
    Serve: bash("sleep 60", { run_in_background: true }),
    Escape: bash("touch escaped"),
  });
  await say("Delegate");
  await both("working", "Delegated.");
  expect(windows[0].world.agents).toMatchObject([{ paused: true, background: 1 }]);
  await both("done", "Helped.");

  await say("Pick");
  await sees("Which one?");
  await both("needs_you");
  await press("Enter");
  await both("done", "Picked.");

  await say("Serve");
  await both("done", "Past sleep 60.");
  expect(windows[1].world.agents).toMatchObject([{ background: 1 }]);
  await say("Escape");
  await sees("Do you want to");
  await press("Escape");
  await both("idle");
  await comes(() => windows.every(({ world }) => world.pending.length === 0));
});

test("claude's branch is reviewed over SSH, and after a rebase again on the host's own listener", async () => {
  await using browser = new Chromium();
  await using laptop = new Laptop();
  const heard: string[] = [];
  const shell = (command: string) => (said: string) => {
    heard.push(said);
    return [{ tool: "Bash", input: { command: `sh ../${command}.sh` } }];
  };
  const finish = (said: string) => [{ text: heard.push(said) && "Merged." }];
  const { box, windows, say, comes, both, sleep } = await twoListeners(laptop, {
    Work: [shell("first"), shell("second"), finish],
  });
  const git = "git -c user.name=Test -c user.email=test@example.invalid";
  box.write("project/retry.ts", "const tries = 1;\n//\n//\n//\nconst delay = 1;\n//\n//\n//\nconst name = 'a';\n");
  await box.run(["sh", "-ec", `git add .; ${git} commit -qm Start; git branch main`], { cwd: box.at("project") });
  const review = `${OVVI} --timeout 100 review`;
  box.write(
    "first.sh",
    `sed -i 's/tries = 1/tries = 300/; s/delay = 1/delay = 9/' retry.ts; ${git} commit -qam Retry; ${review}`,
  );
  const onMain = `git switch -q main; sed -i "s/'a'/'main'/" retry.ts; ${git} commit -qam Others; git switch -q retries`;
  box.write("second.sh", `${onMain}; ${git} rebase -q main; sed -i 's/300/3/' retry.ts; ${review}`);
  async function openReview(home, { api, world }: PairedWindow) {
    const { id } = await comes(() => world.pending.find(({ kind }) => kind === "permission"));
    await api.pending.answer({ id, answer: ALLOW });
    const item = await comes(() => world.pending.find(({ kind }) => kind === "review"));
    const page = await browser.window(home);
    await page.evaluate(`location.hash = "item=${item.id}"`);
    return page;
  }

  await say("Work");
  const first = await openReview(laptop, windows[0]);
  for (const [line, text] of [
    [1, "Three will do"],
    [5, "Why nine"],
  ]) {
    await first.locator(`[data-new="${line}"] .number`).last().click();
    await first.locator(".writing textarea:focus").fill(text);
  }
  await first.getByRole("button", { name: "Request changes" }).click();
  await first.getByText(/^Changes requested\. Sent to Work · project · retries · claude on box/).waitFor();
  {
    using _ = sleep();
    const second = await openReview(box, windows[1]);
    await second.getByRole("button", { name: "Show changes since the last review" }).click();
    await second.locator("del", { hasText: "tries = 300" }).waitFor();
    expect(await second.locator(".hunks ins").allTextContents()).toEqual(["const tries = 3;"]);
    await second.locator(".open-comment").first().getByText("Lines unchanged").waitFor();
    await second.locator("article", { hasText: "Why nine" }).getByRole("button", { name: "Send again" }).click();
    await second.getByRole("button", { name: "Approve", exact: true }).click();
    await second.getByText(/^Approved\. Sent to Work · project · retries · claude on devbox/).waitFor();
  }
  await both("done", "Merged.");
  expect(heard[1]).toContain(
    "retry.ts:1\\n> const tries = 300;\\nThree will do\\n\\nretry.ts:5\\n> const delay = 9;\\nWhy nine",
  );
  expect(heard[2]).toContain("Said before, and still open: Why nine");
  await first.getByText("Sent in round 2").waitFor();
});
