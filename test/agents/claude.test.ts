import { expect, test } from "bun:test";
import { claude } from "../../src/agents/claude/agent.ts";
import { readRecord } from "../../src/agents/claude/records.ts";
import { answerRecord, promptRecord } from "../support/agent.ts";
import { Home } from "../support/home.ts";
import { askingScreens, firstPage, fixture, machineAt, outline } from "./recorded.ts";

const ID = crypto.randomUUID();
const FILE = `projects/-tmp-project/${ID}.jsonl`;
const linesOf = (...records: unknown[]) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

test("a recorded conversation reads as it went, without the harness's lines, and with what was rewound marked", async () => {
  await using home = new Home();
  home.write(`.claude/${FILE}`, fixture("claude.jsonl"));
  const entries = await firstPage(claude, home, ID);
  expect(outline(entries)).toEqual([
    "prompt: Change the greeting",
    "thinking: I should look first.",
    "Bash: cat greeting.txt",
    "Bash failed: ls missing",
    "Read: /tmp/home/project/greeting.txt",
    "Edit: /tmp/home/project/greeting.txt",
    "answer: It now says **goodbye**.",
    "prompt: <b>Add</b> a file",
    "Write: /tmp/home/project/new.txt",
    "answer: Added it.",
    "prompt: Remove it",
    "Bash failed: rm new.txt",
    "note: Interrupted",
    "Shell: echo mine",
    "answer: Nothing more.",
    "note: Conversation compacted",
    "prompt: /compact",
    "output: Compacted (ctrl+o to see full summary)",
    "prompt: Thank you",
    "answer: You are welcome.",
    "prompt: Fail now",
    "note: API Error: 400 The model refuses.",
    "note: Unknown command: /nonsense",
    "prompt: one\ntwo\nthree\nfour",
    "note: API Error: 400 The model refuses.",
    "rewound prompt: A wrong turn",
    "rewound answer: A dead end.",
    "prompt: Take a while",
    "Bash: sleep 4",
    "prompt: And hurry",
    "answer: Hurrying.",
    "prompt: /model",
    "output: Kept model as `Opus 5.6 (default)`",
    "prompt: /resume",
    "output: Resume cancelled",
  ]);
  expect(entries.filter(({ denied }) => denied).map(({ text }) => text)).toEqual(["rm new.txt"]);
  expect(entries.find(({ tool }) => tool === "Shell")).toMatchObject({ output: "mine", failed: false });
  expect(entries[2]).toMatchObject({ output: "one\nhello\nthree", failed: false });
  expect(entries.flatMap(({ edits }) => edits ?? [])).toEqual([
    { path: "/tmp/home/project/greeting.txt", hunks: "@@ -1,3 +1,3 @@\n one\n-hello\n+goodbye\n three\n" },
    { path: "/tmp/home/project/new.txt", hunks: "@@ -0,0 +1,1 @@\n+fresh\n" },
  ]);
});

test("a subagent's records, and unknown ones, are passed over", async () => {
  await using home = new Home();
  const strange = [null, { type: "future", message: { content: "no" } }, { type: "user", message: 7 }];
  home.write(`.claude/${FILE}`, linesOf({ ...answerRecord("no"), isSidechain: true }, ...strange, promptRecord("yes")));
  expect(outline(await firstPage(claude, home, ID))).toEqual(["prompt: yes"]);
});

test("the transcript is found under CLAUDE_CONFIG_DIR, and by a whole id alone", async () => {
  await using home = new Home();
  home.env.CLAUDE_CONFIG_DIR = home.at("it's $mine");
  home.write(`it's $mine/${FILE}`, linesOf(promptRecord("yes")));
  expect(outline(await firstPage(claude, home, ID))).toEqual(["prompt: yes"]);
  for (const wrong of ["*", `../-tmp-project/${ID}`, crypto.randomUUID()])
    expect(await firstPage(claude, home, wrong)).toEqual([]);
});

test("the conversation is the pinned one until the process names its own", async () => {
  await using home = new Home();
  const machine = machineAt(home);
  const { args, pin } = await claude.launch(machine, { cwd: home.path });
  expect(args).toEqual(["--session-id", pin]);
  const discover = () => claude.discover(machine, { processes: [41, 42].map((pid) => ({ pid, argv: [] })) }, pin);
  home.write(".claude/sessions/41.json", '{"sessionId":');
  home.write(".claude/sessions/43.json", JSON.stringify({ sessionId: crypto.randomUUID(), kind: "interactive" }));
  expect(await discover()).toBe(pin);
  home.write(".claude/sessions/42.json", JSON.stringify({ sessionId: ID, kind: "interactive" }));
  expect(await discover()).toBe(ID);
});

test("its dialogs and pickers ask, and an answer that quotes one does not", () => {
  expect(askingScreens(claude)).toEqual(["trust", "key", "permission", "model", "resume", "help"]);
  const { trust, answered } = JSON.parse(fixture("claude-screens.json"));
  expect(claude.asks(trust + answered)).toBe(false);
  expect(claude.works(`● It says (esc to interrupt)\n  ✽ Thinking… (esc to interrupt)\n${answered}`)).toBe(false);
});

test("the person's own prompt is shown whatever tag it begins with, and what Claude Code adds is not", () => {
  const text = "<system-reminder>mine</system-reminder> hi";
  const texts = (content, origin?) =>
    readRecord({ type: "user", uuid: "1", message: { content }, origin }, "@0").entries.map((entry) => entry.text);
  expect(texts(text, { kind: "human" })).toEqual([text]);
  expect(texts(text, { kind: "plugin", name: "ovvi", asUser: true })).toEqual([text]);
  expect(
    texts(
      [text, "Typed"].map((text) => ({ type: "text", text })),
      { kind: "human" },
    ),
  ).toEqual(["Typed"]);
  expect(texts(text)).toEqual([]);
});
