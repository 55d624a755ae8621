// Gemini CLI and Copilot CLI, whose dialogs stay in their terminals. With RECORD=1 it keeps what terminal-dialogs.test.ts replays.
import { expect, test } from "bun:test";
import { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { Repository } from "../../support/repository.ts";
import { until } from "../../support/wait.ts";
import { DayRecorder } from "../record/day.ts";
import { realChat, START_MS, tappedModel } from "./chat.ts";
import { setUpAgent } from "./set-up.ts";

const DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
const WORK = "sh ./work.sh";
const HELPER = {
  name: "task",
  input: {
    name: "helper",
    agent_type: "general-purpose",
    description: "Helps",
    prompt: "Do the work",
    mode: "background",
  },
};
const SERVER = { name: "bash", input: { command: "sleep 100", description: "Serves", mode: "async" } };
const OPTIONS = ["SQLite", "Postgres"];

const AGENTS = {
  gemini: {
    ready: "Type your message",
    shell: (command: string) => ({ name: "run_shell_command", input: { command } }),
    edit: (file_path: string) => ({
      name: "replace",
      input: { file_path, instruction: "Part", old_string: "hello", new_string: "goodbye" },
    }),
    look: (file_path: string) => ({ name: "read_file", input: { file_path } }),
    ask: {
      name: "ask_user",
      input: {
        questions: [
          {
            question: "Which database?",
            header: "Store",
            type: "choice",
            options: OPTIONS.map((label) => ({ label, description: label })),
          },
        ],
      },
    },
    mcp: (tool: string, input: object) => ({ name: `mcp_ovvi_${tool}`, input }),
    compact: "/compress",
    rewind: ["Up", "Enter", "Enter"],
  },
  copilot: {
    ready: "/ commands",
    shell: (command: string) => ({ name: "bash", input: { command, description: "Runs it" } }),
    edit: (path: string) => ({ name: "edit", input: { path, old_str: "hello", new_str: "goodbye" } }),
    look: (path: string) => ({ name: "view", input: { path } }),
    ask: {
      name: "ask_user",
      input: {
        message: "Which database?",
        requestedSchema: { properties: { store: { type: "string", enum: OPTIONS } } },
      },
    },
    mcp: (tool: string, input: object) => ({ name: `ovvi-${tool}`, input }),
    compact: "/compact",
    rewind: ["Enter", "Enter"],
  },
};
type Name = keyof typeof AGENTS;

/** A real agent in tmux after `ovvi setup`, whose command `WORK` runs until `release`. */
async function startAgent(home: Home, name: Name, adjust = () => {}, wrapper: string[] = [], flags: string[] = []) {
  const { ready, shell, edit, look, ask, mcp } = AGENTS[name];
  const script = {
    "Do the work": [
      { reasoning: "**Plan** It needs a command.", text: "I will work.", tool: shell(WORK) },
      { text: "It **worked**." },
    ],
    "Remove both": [
      { tool: [shell("rm -rf one"), shell("ls missing"), shell("rm -rf two")] },
      { text: "Both are gone." },
    ],
    "Change the greeting": [
      { tool: edit(home.at("project/greeting.txt")) },
      { tool: look(home.at("project/dot.png")) },
      { text: "Edited." },
    ],
    "Ask me": [{ tool: ask }, { text: "Asked." }],
    "Use your tools": [{ tool: mcp("notify", { title: "Unasked" }) }, { tool: mcp("copy", { text: "Asked" }) }],
    "Start a helper": [{ tool: HELPER }, { text: "Launched." }],
    "Start a server": [{ tool: SERVER }, { text: "Serving." }],
    "[[PLAN]]": [{ tool: { name: "exit_plan_mode", input: { summary: "One, then two" } } }, { text: "Planned." }],
    "not yet marked": [{ tool: { name: "task_complete", input: { summary: "All finished." } } }],
    "Use up the quota": [{ refuse: "No more today.", quota: true }],
    Hang: [{ text: "Thinking about", hangs: true }],
    Fail: [{ refuse: "The model is away." }],
  };
  home.write("project/greeting.txt", "hello\n");
  home.write("project/dot.png", Buffer.from(DOT, "base64"));
  home.write("project/work.sh", "for i in $(seq 300); do [ -e done ] && break; sleep 0.1; done\n");
  const agent = await setUpAgent(home, name, script, adjust, flags, wrapper);
  await agent.comes(() => agent.sees(ready).catch(() => false));
  const send = (text: string, { id } = agent.rows()[0]) =>
    agent.api.agents.send({ id: crypto.randomUUID(), agent: id, text });
  const messages = () => agent.rows().flatMap((row) => row.messages);
  /** An agent drops a key that comes as a dialog opens. */
  const press = (key: string) => agent.sees("").then(() => agent.press(key));
  return { ...agent, press, send, messages, release: () => home.write("project/done", "") };
}

for (const name of Object.keys(AGENTS) as Name[]) {
  test(`${name}'s row is true through a day of dialogs, stops and failures`, async () => {
    await using home = new Home();
    const day = new DayRecorder(home, name);
    const { say, sees, press, row, rows, comes, release, api } = await startAgent(home, name, () => day.listen());
    async function is(label: string, state: string, text = "") {
      await row(state, text);
      day.note(label, await sees(""), rows()[0]);
      expect(rows().map((one) => one.state)).toEqual([state]);
    }
    await say("Do the work");
    await is("command", "needs_you", WORK);
    expect(rows()[0].pane).toBeDefined();
    await comes(() => home.read("notified").includes(WORK));
    await press("Enter");
    await is("allowed", "working");
    release();
    await is("finished", "done", "It **worked**.");
    expect(rows()[0].text).toBe("It **worked**.");
    await comes(() => rows()[0].title === "Do the work" && rows()[0].context?.used > 0);

    await say("Remove both");
    await is("first of two", "needs_you", "rm -rf");
    await press("Enter");
    await sees("");
    await is("second of two", "needs_you", name === "copilot" ? "rm -rf two" : "One of 3 calls");
    await press("Escape");
    await is("refused", name === "copilot" ? "idle" : "done");

    await say("Change the greeting");
    await is("edit", "needs_you", "greeting.txt");
    await press("Enter");
    await row("done", "Edited.");
    await say("Ask me");
    await is("question", "needs_you", "Which database?");
    await press("Enter");
    await row("done", "Asked.");

    await say("Hang");
    await is("streaming", "working");
    await api.chat.stop({ agent: rows()[0].id });
    await is("stopped", "idle");
    await say("Fail");
    await is("failed", "failed", "The model is away.");

    await say("A wrong turn");
    await row("done", "Scripted");
    await say("/rewind");
    day.screens.rewind = await sees("");
    for (const key of AGENTS[name].rewind) await press(key);
    await press("C-u");
    await say(AGENTS[name].compact);
    await comes(() => !rows()[0].context);
    for (const picker of ["model", "resume"]) {
      await sees("");
      await say(`/${picker}`);
      day.screens[picker] = await sees("");
      await press("Escape");
    }
    await sees("");
    await say("!echo mine");
    day.screens.shell = await sees("mine");
    await press("Escape");
    await sees("");
    await say("/quit");
    await comes(() => rows().length === 0);
    if (process.env.RECORD) day.keep();
  });

  test(`${name} gets a message after its dialog and its turn, and only in that conversation`, async () => {
    await using home = new Home();
    const { say, sees, press, row, rows, comes, release, send, messages, prompts } = await startAgent(home, name);
    const heard = (text: string) => prompts.filter((prompt) => prompt === text).length;
    await say("Do the work");
    await row("needs_you");
    await send("1");
    await sees("");
    expect([rows()[0].state, messages()[0].state]).toEqual(["needs_you", "waiting"]);
    await press("Enter");
    await row("working");
    release();
    await comes(() => heard("1") === 1 && messages().every(({ state }) => state === "delivered"));
    const first = await row("done", "Scripted");

    // Neither tells a hook that its terminal has turned to another conversation.
    await say(name === "gemini" ? "/clear" : "/new");
    await sees("");
    await say("Second subject");
    const second = await comes(() => rows().find(({ title, state }) => title === "Second subject" && state === "done"));
    if (name === "gemini") {
      await say("/resume");
      await sees("Chat Sessions");
      await press("Down");
      await press("Enter");
      await sees("It worked");
    }
    await send("Not here", name === "gemini" ? second : first);
    await comes(() => messages().some(({ why }) => why?.includes("may show another conversation")));
    if (name === "gemini") await say("Back again");
    else await send("Back again", second);
    await comes(() => heard("Back again") === 1);
    await comes(() => rows().length === (name === "gemini" ? 1 : 2));
    expect(heard("Not here")).toBe(0);
    if (name === "gemini") return;
    for (const key of ["Left", "Left", "Down", "Enter", "Right"]) await press(key);
    await comes(() => heard("Not here") === 1 && rows().find(({ id }) => id === first.id).since > first.since);
  });

  test(`${name} in a bare terminal says what a message needs`, async () => {
    await using home = new Home();
    const bare = ["env", "-u", "TMUX", "-u", "TMUX_PANE"];
    const { say, press, row, rows, comes, release, send, messages, prompts } = await startAgent(
      home,
      name,
      undefined,
      bare,
    );
    await say("Do the work");
    await row("needs_you", WORK);
    await press("Enter");
    await row("working");
    if (name === "gemini") return expect(send("And then")).rejects.toThrow("start it in tmux or herdr");
    await send("And then");
    release();
    await comes(() => prompts.includes("And then"));
    await row("done", "Scripted");
    await send("While idle");
    await comes(() => messages().at(-1)?.why?.includes("cannot type into its terminal"));
    expect(rows()[0].channel.advice).toContain("tmux or herdr");
  });

  test(`${name} has the skill and the tools, and asks before copy`, async () => {
    await using home = new Home();
    const { say, press, row, rows, requests } = await startAgent(home, name, () =>
      home.ovvi(["setup", "claude", "--write"]),
    );
    await say("Use your tools");
    if (name === "copilot") {
      await row("needs_you", "notify");
      await press("Enter");
    }
    await row("needs_you", "copy");
    expect(home.read("notified")).toContain("Unasked");
    expect([rows().length, home.list(".").includes("clipboard")]).toEqual([1, false]);
    expect(JSON.stringify(requests[0])).toContain("Reach the person you work for");
  });

  test(`${name} gets a task's prompt once, after its new worktree is trusted`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    new Repository(home, "untrusted").commit();
    home.write(".profile", `export PATH='${home.env.PATH}'`);
    const tmux = async (...words: string[]) => (await home.run(["tmux", ...words])).stdout;
    home.defer(() => tmux("kill-server"));
    await Promise.all([home.ovvi(["setup", name, "--write"]), home.serve()]);
    const { world } = await PairedWindow.open(home);
    const comes = (condition: () => unknown) =>
      until(condition, undefined, 60_000).catch(async (error) => {
        throw new Error(
          `${error.message}\n${await tmux("capture-pane", "-p")}\n${JSON.stringify([world.agents, world.strays])}`,
        );
      });
    await home.ovvi(["agent", name, "--in", "untrusted", "--worktree", "--prompt", "Keep this\nprompt"]);
    await comes(() => world.agents[0]?.state === "needs_you");
    await Bun.sleep(1500);
    expect(model.requests).toEqual([]);
    await tmux("send-keys", "Enter");
    await comes(() => world.agents[0]?.state === "done");
    expect(model.requests.map((one) => JSON.stringify(one).split("Keep this\\nprompt").length - 1)).toEqual([1]);
    expect([world.agents.length, world.strays]).toEqual([1, []]);
  });

  test(`${name} with no hooks does not go on showing a conversation that /clear has left`, async () => {
    await using home = new Home();
    const { shown, comes, send } = await realChat(home, name);
    const texts = () => [...shown.entries.values()].map(({ text }) => text);
    await send("Before");
    await comes(() => texts().join() === "Before,Scripted");
    await send("/clear");
    await comes(() => texts().length === 0);
  });

  test(`${name} with a prompt and no terminal takes no message`, async () => {
    await using home = new Home();
    const model = tappedModel(home, name);
    await Promise.all([home.ovvi(["setup", name, "--write"]), home.serve()]);
    const { world } = await PairedWindow.open(home);
    model.holds = true;
    home.spawn([name, "-p", "Hello"], { cwd: home.at("project") });
    const row = await until(() => world.agents.find(({ state }) => state === "working"), "its row", START_MS);
    expect(row.channel).toEqual({ kind: "none", advice: expect.stringContaining("no terminal") });
  });
}

test("copilot works while its subagent does, and takes a message beside a server", async () => {
  await using home = new Home();
  const { say, press, row, rows, comes, release, send, prompts } = await startAgent(home, "copilot");
  await say("Start a helper");
  await row("needs_you", WORK);
  await Bun.sleep(1500);
  expect(rows()[0].state).toBe("needs_you");
  await press("Enter");
  await row("working");
  await Bun.sleep(6000);
  expect([rows()[0].state, home.read("notified").includes("finished")]).toEqual(["working", false]);
  release();
  await row("done");
  await say("Start a server");
  await row("needs_you");
  await press("Enter");
  await row("done", "Serving.");
  await send("Beside it");
  await comes(() => prompts.includes("Beside it"));
});

test("copilot's plan needs the person, also in a bare terminal", async () => {
  await using home = new Home();
  const { say, press, row, rows, comes } = await startAgent(
    home,
    "copilot",
    undefined,
    ["env", "-u", "TMUX"],
    ["--plan"],
  );
  await say("Make a plan");
  await row("needs_you", "plan is ready");
  await comes(() => home.read("notified").includes("plan is ready"));
  expect(rows()[0].title).toBe("Make a plan");
  await press("Escape");
  await comes(() => rows()[0].state !== "needs_you");
});

test("copilot in autopilot finishes once, with its summary", async () => {
  await using home = new Home();
  const { say, row, comes, lastSaid } = await startAgent(home, "copilot", undefined, [], ["--yolo", "--autopilot"]);
  await say("Hello");
  expect(await lastSaid((await row("done", "All finished.")).id)).toBe("All finished.");
  await comes(() => home.read("notified"));
  expect(home.read("notified").trim().split("\n")).toEqual([expect.stringContaining("All finished.")]);
});

test("gemini needs the person at its quota's dialog, takes a lone path as written, and stops in vim's mode", async () => {
  await using home = new Home();
  const { say, sees, press, row, comes, send, prompts, api, tmux } = await startAgent(home, "gemini");
  await say("Use up the quota");
  await row("needs_you", "Usage limit reached");
  await press("Down");
  await press("Enter");
  await comes(() => prompts.length > 0 && sees("Type your message"));
  await say("/vim");
  await sees("NORMAL mode");
  await say("Hang");
  await sees("Thinking about");
  await api.chat.stop({ agent: (await row("working")).id });
  await row("idle");
  await tmux("resize-window", "-x", "30");
  for (const text of [home.write("outside.png", ""), `'${home.write("out side.png", "")}'`]) {
    await send(text);
    await comes(() => prompts.includes(text));
  }
});
