import { expect, test } from "bun:test";
import { applyPatch } from "diff";
import { Home } from "../../support/home.ts";
import { hookedAgent } from "./hooked.ts";

/** How soon the window must follow the terminal. */
const FOLLOW_MS = 2000;
const ALLOW = { behavior: "allow" };

const bash = (command: string) => [[{ tool: "Bash", input: { command } }], [{ text: `Past ${command}.` }]];
const tool = (name: string, input: unknown) => [
  { call: "exec", input: `text(await tools.${name}(${JSON.stringify(input)}));` },
];
const escalated = (cmd: string) => [
  tool("exec_command", { cmd, sandbox_permissions: "require_escalated", justification: "May I?" }),
];

test("claude obeys the window or the terminal, whichever answers first", async () => {
  await using home = new Home();
  const { say, sees, press, decide, made, is, comes, waiting, world } = await hookedAgent(home, "claude", {
    Allowed: bash("touch allowed"),
    Denied: bash("touch denied"),
    Yes: bash("touch yes; sleep 5"),
    Escape: bash("touch escaped"),
    Always: bash("git init -q one"),
    Again: bash("git init -q two"),
    Fail: [[]],
  });
  await say("Allowed");
  await sees("Do you want to");
  expect(await decide(ALLOW)).toMatchObject({ command: "touch allowed" });
  await is("done");
  await say("Denied");
  await decide({ behavior: "deny", message: "Not that file" });
  await sees("Not that file");
  await is("done");

  for (const [prompt, key, state] of [
    ["Yes", "Enter", "working"],
    ["Escape", "Escape", "idle"],
  ]) {
    await say(prompt);
    await sees("Do you want to");
    await comes(waiting);
    await press(key);
    await comes(() => !waiting() && world.agents[0].state === state, FOLLOW_MS);
    if (state === "working") await is("done");
  }
  expect(["allowed", "denied", "yes", "escaped"].filter(made)).toEqual(["allowed", "yes"]);

  await say("Always");
  expect((await decide({ ...ALLOW, always: 0 })).always[0].label).toContain("commands that start with “git init”");
  await is("done");
  await say("Again");
  await comes(() => made("two"));
  await is("done");
  await say("Fail");
  await is("failed");
  await say("/exit");
  await comes(() => world.agents.length === 0);
});

test("claude takes an edit, an answer and a plan from the window, and no hook hides a dialog", async () => {
  await using home = new Home();
  const file_path = home.at("project/greeting.txt");
  const options = ["Red", "Blue"].map((label) => ({ label, description: label }));
  const { say, sees, press, decide, made, is, comes, waiting, world } = await hookedAgent(home, "claude", {
    Edit: [
      [{ tool: "Read", input: { file_path } }],
      [{ tool: "Edit", input: { file_path, old_string: "hello", new_string: "bye" } }],
    ],
    Ask: [
      [
        {
          tool: "AskUserQuestion",
          input: { questions: [{ question: "Which?", header: "Colour", options, multiSelect: false }] },
        },
      ],
    ],
    Delegate: [[{ tool: "Agent", input: { description: "Help", prompt: "Inner", subagent_type: "general-purpose" } }]],
    Inner: bash("touch inner"),
    Plan: [
      [{ tool: "EnterPlanMode", input: {} }],
      (said) => [
        { tool: "Write", input: { file_path: /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(said)?.[0], content: "# Paint it" } },
      ],
      [{ tool: "ExitPlanMode", input: {} }],
      [{ text: "Planned." }],
    ],
  });
  await say("Edit");
  await comes(() => waiting()?.payload.edits[0].numbered);
  expect((await decide(ALLOW)).edits).toEqual([
    { path: file_path, hunks: "@@ -1,1 +1,1 @@\n-hello\n+bye\n", numbered: true },
  ]);
  await is("done");
  expect(home.read("project/greeting.txt")).toBe("bye\n");
  await say("Ask");
  await decide({ ...ALLOW, answers: { "Which?": "Blue" } });
  await sees("Which? → Blue");
  await is("done");

  await say("Delegate");
  await sees("Do you want to");
  expect(world.agents).toMatchObject([{ state: "needs_you", text: "touch inner" }]);
  expect(waiting()).toBeUndefined();
  await press("Enter");
  await comes(() => made("inner"));
  await is("done");

  await say("Plan");
  expect(await decide(ALLOW)).toMatchObject({ plan: "# Paint it" });
  expect(await sees("Planned.")).not.toContain("plan mode on");

  // As when one Claude runs another, which inherits its variables.
  const launch = { cwd: home.at("project"), env: { PATH: process.env.PATH, CLAUDE_CODE_ENTRYPOINT: "cli" } };
  expect((await home.run(["claude", "-p", "Inner"], launch)).stdout).toContain("Past touch inner.");
});

/** Allows an edit once it is placed, and checks that the agent then makes the very change that was shown. */
async function allowPlaced(home: Home, { comes, waiting, decide }, file: string) {
  const before = home.read(file).replaceAll("\r\n", "\n");
  const { hunks } = await comes(() => waiting()?.payload.edits.find(({ numbered, note }) => numbered && !note));
  await decide(ALLOW);
  await comes(() => home.read(file).replaceAll("\r\n", "\n") === applyPatch(before, hunks));
  return hunks;
}
const LINES = Array.from({ length: 30 }, (_, at) => `line ${at + 1};\n`).join("");

test("claude's permission has its words, its folder and the true place of its edit", async () => {
  await using home = new Home();
  const file_path = home.at("project/lines.txt");
  home.write("project/lines.txt", LINES.replaceAll("\n", "\r\n"));
  home.write(".claude/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies\n---\nBe tidy.\n");
  const edit = (input: object) => [{ tool: "Edit", input: { file_path, ...input } }];
  const agent = await hookedAgent(home, "claude", {
    Warn: [
      [
        { text: "Looked.\n\nThis cannot be undone." },
        {
          tool: "Bash",
          input: { command: `cd ${home.at("project")} && rm -rf db/old`, description: "Remove the dumps" },
        },
      ],
      [{ text: "Removed." }],
    ],
    Silent: bash("touch silent"),
    Skilled: [[{ text: "With the skill." }, { tool: "Skill", input: { skill: "tidy" } }], ...bash("touch skilled")],
    Edits: [
      [{ tool: "Read", input: { file_path } }],
      edit({ old_string: "19;\nline 20", new_string: "19;\nline $&" }),
      edit({ old_string: "line 5;", new_string: "" }),
      edit({ old_string: "1;", new_string: "!", replace_all: true }),
      [{ tool: "Write", input: { file_path, content: "line 2;\nend\n" } }],
    ],
  });
  const { say, sees, decide, is, comes, waiting } = agent;
  await say("Warn");
  await comes(() => waiting()?.payload.said);
  expect(await decide(ALLOW)).toMatchObject({
    said: "Looked.\n\nThis cannot be undone.",
    description: "Remove the dumps",
    folder: "~/project",
  });
  await is("done");
  await say("Silent");
  await sees("Do you want to");
  expect((await decide(ALLOW)).said).toBeUndefined();
  await is("done");
  await say("Skilled");
  await comes(() => waiting()?.payload.said === "With the skill.");
  await decide(ALLOW);
  await is("done");
  await say("Edits");
  expect(await allowPlaced(home, agent, "project/lines.txt")).toStartWith("@@ -17,7 +17,7 @@");
  for (const _ of ["deletion", "everywhere"]) await allowPlaced(home, agent, "project/lines.txt");
  await comes(() => waiting()?.payload.edits[0].hunks.includes("-line 30;"));
  await decide(ALLOW);
  await is("done");
  expect(home.read("project/lines.txt")).toBe("line 2;\nend\n");
});

test("codex obeys the window after setup --approvals", async () => {
  await using home = new Home();
  const patch = `*** Begin Patch\n*** Add File: ${home.at("project/.codex/new.txt")}\n+fresh\n*** End Patch`;
  const script = {
    Allowed: [[{ say: "Looked.\n\nThis cannot be undone." }, ...escalated("touch allowed")[0]]],
    Update: [
      tool(
        "apply_patch",
        "*** Begin Patch\n*** Update File: .codex/lines.txt\n@@ line 9;\n-line 20;\n+twenty\n*** End Patch",
      ),
    ],
    Denied: escalated("touch denied"),
    Patch: [tool("apply_patch", patch)],
  };
  home.write("project/.codex/lines.txt", LINES);
  const agent = await hookedAgent(home, "codex", script, ["--approvals"]);
  const { say, decide, made, is, comes, waiting } = agent;
  await say("Allowed");
  await comes(() => waiting()?.payload.said === "Looked.\n\nThis cannot be undone.");
  expect(await decide(ALLOW)).toMatchObject({ command: "touch allowed", description: "May I?", folder: "~/project" });
  await is("done");
  await say("Update");
  expect(await allowPlaced(home, agent, "project/.codex/lines.txt")).toStartWith("@@ -17,7 +17,7 @@");
  await is("done");
  await say("Denied");
  await decide({ behavior: "deny", message: "No" });
  await is("done");
  await say("Patch");
  expect((await decide(ALLOW)).edits[0].hunks).toContain("+fresh");
  await is("done");
  expect(["allowed", "denied", ".codex/new.txt"].filter(made)).toEqual(["allowed", ".codex/new.txt"]);
});

test("a second codex is named for its own pane, and its entry follows its terminal", async () => {
  await using home = new Home();
  const { say, sees, press, tmux, made, is, comes, waiting, world } = await hookedAgent(home, "codex", {
    Yes: escalated("touch yes; sleep 5"),
    Escape: escalated("touch escaped"),
    Call: [tool("exec_command", { cmd: '"$OVVI" notify Command' }), tool("mcp__ovvi__notify", { title: "Tool" })],
    Fail: [{ refuse: "The model is away." }],
  });
  await tmux("new-window", "-n", "second", "-c", home.at("project"), "codex");
  await sees("Sol default");
  for (const [prompt, key, state] of [
    ["Yes", "Enter", "working"],
    ["Escape", "Escape", "idle"],
  ]) {
    await say(prompt);
    await sees("May I?");
    await is("needs_you");
    expect(world.agents[0]).toMatchObject({ pane: { pane: "%1" } });
    expect(waiting()).toBeUndefined();
    await press(key);
    await is(state, FOLLOW_MS);
    if (state === "working") await is("done");
  }
  expect(["yes", "escaped"].filter(made)).toEqual(["yes"]);

  await tmux("kill-pane", "-t", "%0");
  await say("Call");
  const inbox = async () => (await home.ovvi(["inbox", "--json"])).json.notifications;
  for (const title of ["Command", "Tool"]) {
    const { pane } = await comes(async () => (await inbox()).find((sent) => sent.title === title));
    expect(pane).toBe("%1");
  }
  await is("done");
  await say("Fail");
  await is("failed");
});
