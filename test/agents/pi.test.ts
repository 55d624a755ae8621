import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { pi } from "../../src/agents/pi/agent.ts";
import { Home } from "../support/home.ts";
import { askingScreens, firstPage, fixture, machineAt, outline } from "./recorded.ts";

test("a recorded conversation reads as it went, with the branch that was left marked", async () => {
  await using home = new Home();
  const entries = await firstPage(pi, home, home.write("session.jsonl", fixture("pi.jsonl")));
  expect(outline(entries)).toEqual([
    "prompt: Change the greeting",
    "thinking: I should look first.",
    "bash: head -1 greeting.txt",
    "bash failed: ls missing",
    "edit: greeting.txt",
    "answer: It now says **goodbye**.",
    "prompt: <b>Add</b> a file",
    "write: new.txt",
    "answer: Added it.",
    "prompt: Take a while",
    "bash failed: sleep 60",
    "note: Interrupted",
    "prompt: Fail now",
    expect.stringMatching(/^note: 400 .*The model refuses/),
    "bash: echo mine",
    "note: Conversation compacted",
    "rewound prompt: A wrong turn",
    "rewound answer: A dead end.",
    "prompt: Thank you",
    "answer: You are welcome.",
  ]);
  expect(entries[2]).toMatchObject({ output: "hello\n", failed: false });
  const first = "@@ -1,5 +1,6 @@\n-hello\n+goodbye\n+for now\n 2\n 3\n 4\n 5\n";
  const second = "@@ -18,5 +19,5 @@\n 18\n 19\n 20\n 21\n-end\n+fin\n";
  expect(entries[4].edits).toEqual([{ path: "greeting.txt", hunks: first + second }]);
});

test("an unknown record does not break the path, and only a session file is read", async () => {
  await using home = new Home();
  const lines = [
    { type: "message", id: "a", parentId: null, message: { role: "user", content: "yes" } },
    { type: "message", id: "b", parentId: "a", message: { role: "future" } },
    { type: "future", id: "c", parentId: "b" },
  ].map((record) => `${JSON.stringify(record)}\n`);
  expect(outline(await firstPage(pi, home, home.write("session.jsonl", lines.join(""))))).toEqual(["prompt: yes"]);
  for (const wrong of [home.write("notes.txt", lines.join("")), "session.jsonl"])
    expect(await firstPage(pi, home, wrong)).toEqual([]);
});

test("a new session is pinned in the folder where pi keeps the project's", async () => {
  await using home = new Home();
  symlinkSync(dirname(home.write("it's:$a/file", "")), home.at("link"));
  async function folder() {
    const { args, pin } = await pi.launch(machineAt(home), { cwd: home.at("link") });
    expect(args.slice(0, 2)).toEqual(["--session", pin]);
    return dirname(pin);
  }
  const project = `-${home.path.replaceAll("/", "-")}-it's-$a--`;
  expect(await folder()).toBe(home.at(`.pi/agent/sessions/${project}`));
  home.env.PI_CODING_AGENT_DIR = "~/own";
  expect(await folder()).toBe(home.at(`own/sessions/${project}`));
  home.env.PI_CODING_AGENT_SESSION_DIR = home.at("all");
  expect(await folder()).toBe(home.at("all"));
});

test("the conversation is the pinned one until the extension names another", async () => {
  await using home = new Home();
  const machine = machineAt(home);
  const { args, env, pin } = await pi.launch(machine, { cwd: home.path });
  const discover = () => pi.discover(machine, { processes: [] }, pin);
  expect(await discover()).toBe(pin);
  const host = `const context = { sessionManager: { getSessionFile: () => "/tmp/next.jsonl" } };
    (await import(${JSON.stringify(args.at(-1))})).default({ on: (name, handle) => handle({ reason: "new" }, context) });`;
  await home.run([process.execPath, "-e", host], { env });
  expect(await discover()).toBe("/tmp/next.jsonl");
});

test("its pickers ask, and its editor does not", () => {
  expect(askingScreens(pi)).toEqual(["model", "resume", "settings", "login", "fork", "tree", "summarize"]);
});
