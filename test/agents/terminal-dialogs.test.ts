// Gemini CLI and Copilot CLI, from what real/terminal-dialogs.real.ts has recorded.
import { expect, test } from "bun:test";
import { utimesSync } from "node:fs";
import { reachOf, routeOf, whyRefused } from "../../src/agents/messages/route.ts";
import { currentOf, type Progress, progressAfter } from "../../src/agents/progress.ts";
import { ADAPTERS, loadAllHooks } from "../../src/agents/table.ts";
import { askFields } from "../../src/client/hook-line.ts";
import { Outbox } from "../../src/client/outbox.ts";
import { logName, parseLines } from "../../src/protocol/agent-log.ts";
import { Home } from "../support/home.ts";
import { InProcess } from "../support/in-process.ts";
import { askingScreens, firstPage, fixture, machineAt, outline } from "./recorded.ts";

const NAMES = ["gemini", "copilot"] as const;
const table = await loadAllHooks();
const [gemini, copilot] = await Promise.all(NAMES.map((name) => ADAPTERS[name].agent()));

test.each(NAMES)("%s's recorded hooks and transcript give the states that the real one had", async (program) => {
  await using home = new Home();
  const records = fixture(`${program}.jsonl`).split("\n");
  const steps = parseLines(fixture(`${program}-day.jsonl`).replaceAll("/tmp/home", home.path));
  const { session_id: session, transcript_path } = steps[0].event;
  const path = transcript_path?.slice(home.path.length) ?? `.copilot/session-state/${session}/events.jsonl`;
  const command = home.spawn(["sh", "-c", "sleep 20; exit"]);
  const [found, wanted] = [[], []];
  let progress: Progress;
  const apply = (line: object) => {
    progress = progressAfter(progress, line, logName(program, session), table);
  };
  // What follows the failure was rewound, which cuts Copilot's transcript short.
  for (const { lines, event: own, label, state, text } of steps.slice(
    0,
    steps.findIndex(({ label }) => label === "failed") + 1,
  )) {
    home.write(path, `${records.slice(0, lines).join("\n")}\n`);
    if (own) {
      const event = ADAPTERS[program].reporter.translate(own, home.env);
      apply({ ...askFields(crypto.randomUUID(), event), program, event, time: new Date(own.timestamp).getTime() });
      continue;
    }
    const process = label === "allowed" ? { pid: command.child.pid } : undefined;
    const agent = { ...progress.facts, ...currentOf(progress)[0], since: Date.now() - 5000, process };
    const times = { turn: progress.turn.since, last: progress.last.time };
    const polled =
      /needs_you|working/.test(agent.state) && (await table.get(program).poll(machineAt(home), agent, times));
    if (polled) apply({ id: label, time: progress.last.time, polled: { ...polled, after: progress.last.id } });
    found.push([label, currentOf(progress)[0].state, currentOf(progress)[0].text.replace(home.path, "/tmp/home")]);
    // The dialogs of one step are told of in any order.
    wanted.push([
      label,
      state,
      label.endsWith("of two") ? expect.stringContaining("rm -rf") : text.replace(home.path, "/tmp/home"),
    ]);
  }
  expect(found).toEqual(wanted);
  expect(found).toHaveLength(11);
  if (program === "copilot")
    expect(found.slice(3, 5).map(([, , text]) => text)).toEqual(["Run command: rm -rf one", "Run command: rm -rf two"]);
});

test("gemini's conversation has each turn once, with the stopped and the failed, and with the rewound marked", async () => {
  await using home = new Home();
  const entries = await firstPage(gemini, home, home.write("session.jsonl", fixture("gemini.jsonl")));
  const texts = (kind: string) => entries.filter((one) => one.kind === kind && !one.rewound).map(({ text }) => text);
  expect(outline(entries.filter(({ rewound }) => rewound))).toEqual([
    "rewound prompt: A wrong turn",
    "rewound answer: Scripted",
  ]);
  expect(texts("prompt")).toEqual(["Do the work", "Remove both", "Change the greeting", "Ask me", "Hang", "Fail"]);
  expect(texts("answer")).toEqual(["I will work.", "It **worked**.", "Both are gone.", "Edited.", "Asked."]);
  expect(texts("note")).toEqual([
    "Request cancelled.",
    expect.stringContaining("The model is away."),
    expect.stringContaining("This request failed."),
    "Conversation compacted",
  ]);
  expect(entries.filter(({ kind }) => kind === "tool")).toMatchObject([
    { tool: "Bash", input: "sh ./work.sh", output: "(empty)", failed: false },
    { input: "rm -rf one", failed: false },
    { input: "ls missing", failed: true, output: expect.stringMatching(/^ls: .*\nExit Code: 2$/) },
    { input: "rm -rf two", failed: true, denied: true },
    { tool: "Edit", edits: [{ path: "/tmp/home/project/greeting.txt", hunks: "@@ -1,1 +1,1 @@\n-hello\n+goodbye\n" }] },
    { tool: "Read", images: [{ type: "image/png" }] },
    { answers: [{ question: "Which database?", answer: "SQLite" }] },
    { tool: "Shell", input: "echo mine", output: "mine", byPerson: true },
  ]);
});

test("copilot's conversation has its calls, edits, images and answers, and nothing of a subagent", async () => {
  await using home = new Home();
  const subagents = { type: "user.message", data: { content: "Delegated" }, agentId: "a", id: "b" };
  const path = home.write("events.jsonl", `${fixture("copilot.jsonl")}${JSON.stringify(subagents)}\n`);
  const entries = await firstPage(copilot, home, path);
  expect(outline(entries.filter(({ kind }) => kind !== "tool" && kind !== "images"))).toEqual([
    ...[
      "prompt: Do the work",
      "thinking: **Plan** It needs a command.",
      "answer: I will work.",
      "answer: It **worked**.",
    ],
    ...["prompt: Remove both", "note: Interrupted", "prompt: Change the greeting", "answer: Edited."],
    ...[
      "prompt: Ask me",
      "answer: Asked.",
      "prompt: Hang",
      "note: Interrupted",
      "prompt: Fail",
      "note: 400 The model is away.",
    ],
    ...[expect.stringContaining("note: Rewound"), "note: Conversation compacted"],
  ]);
  expect(entries.filter(({ kind }) => kind === "tool" || kind === "images")).toMatchObject([
    { tool: "bash", input: "sh ./work.sh", output: "", failed: false },
    { input: "rm -rf one", failed: false },
    { input: "ls missing", failed: true },
    { input: "rm -rf two" },
    {
      tool: "edit",
      edits: [{ path: "/tmp/home/project/greeting.txt", hunks: expect.stringContaining("\n-hello\n+goodbye\n") }],
    },
    { tool: "read" },
    { images: [{ type: "image/png" }] },
    { answers: [{ question: "Which database?", answer: "SQLite" }] },
    { tool: "Shell", input: "echo mine", output: "mine", byPerson: true },
  ]);
  const { id } = entries.find(({ images }) => images).images[0];
  expect(await copilot.transcript(machineAt(home), path).image(id, AbortSignal.timeout(5000))).toHaveLength(70);
});

test.each([
  ["gemini", { used: 1234 }],
  ["copilot", { used: 20, size: 128_000 }],
])("%s's context is known after a reply, and not after a compaction", async (program, context) => {
  await using home = new Home();
  const { usage } = await ADAPTERS[program].usage();
  const read = (text: string) =>
    usage({
      machine: machineAt(home),
      path: home.write("a.jsonl", text),
      size: Buffer.byteLength(text),
      signal: AbortSignal.timeout(5000),
    });
  const whole = fixture(`${program}.jsonl`);
  expect([await read(whole.slice(0, whole.indexOf("Remove both"))), await read(whole)]).toEqual([context, undefined]);
});

test.each([gemini, copilot])("the recorded screens of $name show a dialog, a turn or an empty box", (agent) => {
  const screens = JSON.parse(fixture(`${agent.name}-screens.json`));
  const where = (test: (screen: string) => unknown) => Object.keys(screens).filter((name) => test(screens[name]));
  const dialogs = ["command", "first of two", "second of two", "edit", "question", "rewind", "model", "resume"];
  expect([askingScreens(agent), where(agent.works)]).toEqual([dialogs, ["allowed", "streaming"]]);
  // Gemini stays in shell mode, where keys would run as a command.
  expect(where((screen) => agent.typed(screen) !== "")).toEqual(agent === gemini ? [...dialogs, "shell"] : dialogs);
  expect(where((screen) => agent.typed(screen))).toEqual([]);
});

test("gemini's box is read between rules and between blank lines, in a narrow pane and in vim's modes", () => {
  for (const edge of ["─".repeat(40), ""]) {
    const screen = (box: string) => ["> Earlier", "✦ Yes", edge, box, edge, " workspace (/directory)", ""].join("\n");
    const [insert, normal] = [" >   Press 'Esc' for NORMAL mode.", " >   Press 'i' for INSERT mode."];
    const boxes = [" >   Type your message or\n   @path/to/file", " * one\n\n   two", insert, normal];
    expect(boxes.map((box) => gemini.typed(screen(box)))).toEqual(["", "one\n\n   two", "", undefined]);
    expect([insert, normal].map((box) => gemini.stopKeys(screen(box)))).toEqual([["esc", 600, "esc", "i"], ["esc"]]);
  }
});

test("gemini gets a message of nothing but paths in two pastes, and any other in one", () => {
  const texts = ["/a/b.png ", "/d.txt '/a/b c.png'", "/a/b.png what is this?", "/a/b."];
  expect(texts.map(gemini.pastes)).toEqual([["/a/b.pn", "g "], [" /d.txt '/a/b c.pn", "g'"], [texts[2]], [texts[3]]]);
});

test("gemini's first prompt is on its command line only where it will not ask for trust", async () => {
  await using home = new Home();
  const launch = async (folder: string) => {
    home.write(`${folder}/file`, "");
    const { args, sendsLater } = await gemini.launch(machineAt(home), { cwd: home.at(folder), prompt: "-x" });
    expect(args.slice(2)).toEqual(sendsLater ? [] : ["--prompt-interactive=-x"]);
    return sendsLater;
  };
  expect(await launch("shop")).toBe(true);
  const rules = { [home.at("shop")]: "TRUST_FOLDER", [home.at("trees/one")]: "TRUST_PARENT" };
  home.write(".gemini/trustedFolders.json", `// mine\r\n${JSON.stringify(rules)}`);
  expect(await Promise.all(["shop/src", "trees/two", "shopping"].map(launch))).toEqual([false, false, true]);
  home.write(".gemini/settings.json", '{"security":{"folderTrust":{"enabled":false}}}');
  expect(await launch("shopping")).toBe(false);
});

test("a gemini that has opened another conversation gets no keys, and its next prompt ends the old row", async () => {
  await using home = await InProcess.start();
  const path = home.write("chats/session-1-aaaaaaaa.jsonl", "{}\n");
  utimesSync(path, 1, 1);
  const mayShowAnother = () => gemini.mayShowAnother(machineAt(home), { path, pid: 1 });
  home.write("chats/session-2-bbbbbbbb.jsonl", '{"sessionId":"bbbbbbbb"}\n');
  expect(await mayShowAnother()).toBe(false);
  home.write("chats/session-2-bbbbbbbb.jsonl", '{"$set":{"sessionId":"bbbbbbbb"}}\n{"$patch":{}}\n');
  expect(await mayShowAnother()).toBe(true);
  for (const session_id of ["aaaaaaaa", "bbbbbbbb"]) {
    await home.hook("BeforeAgent", { session_id, prompt: session_id }, { agent: "gemini" });
    await home.shows(["working", session_id]);
  }
});

test("gemini gets a copy of each upload that it is told of, until its conversation ends", async () => {
  await using home = await InProcess.start();
  const file = home.write(".cache/ovvi/uploads/0123abcd/a b.png", "picture");
  const hook = (name: string, fields = {}) =>
    home.hook(name, { transcript_path: home.at("shop/chats/session-one.jsonl"), ...fields }, { agent: "gemini" });
  const copy = "shop/one/ovvi-uploads/0123abcd/a b.png";
  expect(await hook("BeforeAgent", { prompt: "Look" })).toBe("");
  for (const printed of [
    await hook("BeforeAgent", { prompt: `Look at '${file}'` }),
    await hook("AfterTool", { tool_response: { llmContent: [{ text: file }] } }),
  ])
    expect(JSON.parse(printed).hookSpecificOutput.additionalContext).toEndWith(home.at(copy));
  expect(home.read(copy)).toBe("picture");
  await hook("SessionEnd");
  expect([home.list("shop/one"), home.read(".cache/ovvi/uploads/0123abcd/a b.png")]).toEqual([[], "picture"]);
});

test("a copilot with several conversations gets keys only for the one that its title names", async () => {
  await using home = new Home();
  const open = (id: string, name: string) => {
    home.write(`state/${id}/workspace.yaml`, `name: ${name}\n`);
    home.write(`state/${id}/inuse.7.lock`, "");
  };
  const elsewhere = (title: string) =>
    copilot.mayShowAnother(machineAt(home), { path: home.at("state/a/events.jsonl"), pid: 7, title });
  open("a", "Fix the cart");
  expect(await elsewhere("zsh")).toBe(false);
  open("b", "Fix the login");
  const titles = ["Fix the cart", "Fix the ca…", "Fix the login", "Fix the…"].map((name) => `${name} - GitHub Copilot`);
  expect(await Promise.all([...titles, "GitHub Copilot"].map(elsewhere))).toEqual([false, false, true, true, true]);
});

test("copilot's hook gives it one message as a turn ends, and only in that conversation", async () => {
  await using home = new Home();
  const outbox = new Outbox(home.path);
  for (const [session, text] of [
    ["other", "Not this"],
    ["one", "First"],
    ["one", "Second"],
  ])
    outbox.put(
      { id: crypto.randomUUID(), state: "waiting" },
      { text, to: { program: "copilot", session, process: { pid: 7 } } },
    );
  const after = (hook_event_name: string) =>
    ADAPTERS.copilot.reporter.after({ pid: 7, event: { hook_event_name, session_id: "one" } }, home.env);
  const blocks = (reason: string) => `${JSON.stringify({ decision: "block", reason })}\n`;
  expect([after("Notification"), after("Stop"), after("Stop")]).toEqual([undefined, blocks("First"), undefined]);
  outbox.prompted("copilot", "one", "First");
  expect(after("Stop")).toBe(blocks("Second"));
});

test("copilot takes keys while only a background task runs", () => {
  const screen = JSON.parse(fixture("copilot-screens.json")).allowed.replace(
    "Working",
    "Waiting for background shells",
  );
  expect([copilot.works(screen), copilot.typed(screen)]).toEqual([false, ""]);
});

test("a message is typed where it can be, and otherwise says that it needs a pane", () => {
  const way = (program: string, state: string, pane?: object) => {
    const reach = reachOf({ program, pane }, { state, process: { pid: 7 } }, { listens: () => false });
    return whyRefused("Hi", reach) ?? Object.values(routeOf({ state: "waiting" }, reach))[0];
  };
  expect([way("gemini", "done", {}), way("copilot", "done", {}), way("copilot", "working")]).toEqual([
    "keys",
    "keys",
    "hook",
  ]);
  expect(way("gemini", "working")).toContain("tmux or herdr");
  expect(way("copilot", "done")).toContain("cannot type into its terminal");
});
