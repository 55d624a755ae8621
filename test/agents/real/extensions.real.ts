// What the real pi and OpenCode tell through the extensions that `ovvi setup` installs.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { realChat, START_MS } from "./chat.ts";
import { setUpAgent } from "./set-up.ts";

test("pi's row follows its turns, its dialogs and its sessions", async () => {
  await using home = new Home();
  home.write(
    ".pi/agent/extensions/gate.js",
    `export default (pi) => pi.on("tool_call", async ({ toolName }, { ui }) => { if (toolName === "bash") await ui.confirm("Run it?", ""); });`,
  );
  const { say, press, sees, row, comes, rows, lastSaid } = await setUpAgent(home, "pi", {
    Greet: [[{ tool: "mcp__ovvi__notify", input: { title: "From pi" } }], [{ text: "Hello there." }]],
    Sleep: [[{ tool: "bash", input: { command: "sleep 60" } }]],
    Fail: [[]],
  });
  await row("idle");
  await say("Greet");
  const { id } = await row("done", "Hello there.");
  expect(await lastSaid(id)).toBe("Hello there.");
  expect((await home.ovvi(["log", "--json"])).stdout).toMatch(/"notify".*"ok"/);
  await say("Sleep");
  await row("needs_you", "Run it?");
  await sees("Run it?");
  await press("Enter");
  await row("working");
  await press("Escape");
  await row("idle");
  await say("Fail");
  await row("failed", "The model refuses.");
  await say("/new");
  await comes(() => rows().length === 1 && rows()[0].id !== id);
  await say("/quit");
  await comes(() => rows().length === 0);
});

test("OpenCode's permissions and questions are answered from the window or the terminal", async () => {
  await using home = new Home();
  const touch = (name: string) => [
    { tool: { name: "bash", input: { command: `touch ${name}` } } },
    { text: `After ${name}` },
  ];
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const filePath = home.write("project/greeting.txt", "hello\n");
  const script = {
    ...Object.fromEntries(
      ["allowed", "denied", "typed", "escaped", "delegated"].map((name) => [`Make ${name}`, touch(name)]),
    ),
    Notify: [{ tool: { name: "ovvi_notify", input: { title: "From OpenCode" } } }, { text: "Notified" }],
    Choose: [
      { tool: { name: "question", input: { questions: [{ question: "Which?", header: "Colour", options }] } } },
      { text: "Chosen" },
    ],
    Change: [
      { text: "Changing it.", tool: { name: "edit", input: { filePath, oldString: "hello", newString: "bye" } } },
      { text: "Changed" },
    ],
    Delegate: [
      { tool: { name: "task", input: { description: "Help", prompt: "Make delegated", subagent_type: "general" } } },
      { text: "Delegated" },
    ],
    Hang: [{ text: "Hanging", hangs: true }],
  };
  const { say, press, sees, row, comes, rows, permission, permissions, decide, lastSaid } = await setUpAgent(
    home,
    "opencode",
    script,
    () => {
      const path = ".config/opencode/opencode.json";
      home.write(path, JSON.stringify({ ...JSON.parse(home.read(path)), permission: { "*": "ask" } }));
    },
  );
  const made = (name: string) => existsSync(home.at(`project/${name}`));
  await comes(async () => (await sees("")).includes("Ask anything"));
  await say("Notify");
  expect(await lastSaid((await row("done", "Notified")).id)).toContain("Notified");
  await comes(() => rows()[0].title);
  expect((await home.ovvi(["log", "--json"])).stdout).toMatch(/"notify".*"ok"/);

  await say("Make allowed");
  await row("needs_you", "touch allowed");
  await decide({ behavior: "allow" });
  await row("done", "After allowed");
  await say("Make denied");
  await decide({ behavior: "deny", message: "Not that one" });
  await row("done", "After denied");
  await say("Make typed");
  await permission();
  await sees("Allow once");
  await press("Enter");
  await row("done", "After typed");
  await say("Make escaped");
  await permission();
  await sees("Allow once");
  await press("Escape");
  await row("idle");
  await comes(() => permissions().length === 0);
  expect(["allowed", "denied", "typed", "escaped"].filter(made)).toEqual(["allowed", "typed"]);

  await say("Choose");
  await row("needs_you", "Which?");
  await decide({ behavior: "allow", answers: { "Which?": "Blue" } });
  await row("done", "Chosen");
  expect(await sees("Chosen")).toContain("Blue");
  await say("Change");
  await comes(() => permissions()[0]?.payload.said === "Changing it.");
  expect((await permission()).payload.edits).toEqual([
    { path: filePath, hunks: expect.stringContaining("-hello\n+bye"), numbered: true },
  ]);
  await decide({ behavior: "allow", always: 0 });
  await row("done", "Changed");

  await say("Delegate");
  await row("needs_you", "task general");
  await decide({ behavior: "allow" });
  await row("needs_you", "touch delegated");
  await comes(() => permissions()[0]?.payload.command === "touch delegated");
  await decide({ behavior: "allow" });
  await row("done", "Delegated");
  expect([made("delegated"), rows().length]).toEqual([true, 1]);

  await say("Hang");
  await row("working");
  await sees("Hanging");
  await press("Escape");
  await sees("again");
  await press("Escape");
  await row("idle");
  await press("C-c");
  await comes(() => rows().length === 0);
});

test.each(["pi", "opencode"])("%s's extension works beside the one that `ovvi agent` gives it", async (name) => {
  await using home = new Home();
  await home.ovvi(["setup", name, "--write"]);
  const { comes, send, shown } = await realChat(home, name);
  const { world } = await PairedWindow.open(home);
  await send("Hello");
  const { text } = await comes(() => world.agents.find(({ state, pane }) => state === "done" && pane), START_MS);
  await comes(() => [...shown.entries.values()].some((entry) => entry.kind === "answer" && entry.text === text));
});
