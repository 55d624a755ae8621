import { expect } from "bun:test";
import { rmSync } from "node:fs";
import type { Home } from "../../support/home.ts";
import { PairedWindow } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { stage } from "../record/stage.ts";
import { tappedModel } from "./chat.ts";

const STEP_MS = 40_000;
/** How long a message must stay out of the model's requests. A channel that works needs a tenth of this. */
const QUIET_MS = 2500;

const WORK = "sh ./work.sh";
const anthropic = (tool: string, serve: object) => ({
  Work: [[{ tool, input: { command: WORK } }], [{ text: "Worked." }]],
  Touch: [[{ tool, input: { command: "touch asked" } }], [{ text: "Asked." }]],
  Serve: [[{ tool, input: serve }], [{ text: "Serving." }]],
  Think: [[{ text: "Thought." }]],
});
const exec = (input: object, say: string) => [[{ call: "exec_command", input }], [{ say }]];
const bash = (command: string, text: string) => [{ tool: { name: "bash", input: { command } } }, { text }];
const DETACHED = "sleep 100 >/dev/null 2>&1 &";

/** Each agent's script, the text of its first screen and of its permission dialog, and what makes it ask. */
const AGENTS = {
  claude: {
    script: anthropic("Bash", { command: "sleep 100", run_in_background: true }),
    ready: "Claude Code v",
    dialog: "Do you want to proceed?",
    adjust(home: Home) {
      const permissions = { allow: [`Bash(${WORK})`, "Bash(sleep 100)"], disableAutoMode: "disable" };
      home.write(".claude/settings.json", JSON.stringify({ permissions }));
    },
  },
  codex: {
    script: {
      Work: exec({ cmd: WORK, yield_time_ms: 30_000 }, "Worked."),
      Touch: exec({ cmd: "touch asked", sandbox_permissions: "require_escalated", justification: "May I?" }, "Asked."),
      Serve: exec({ cmd: "sleep 100", yield_time_ms: 300 }, "Serving."),
      Fail: [{ refuse: "The model is away." }],
      "after a failure": [[{ say: "Back." }]],
    },
    ready: "Sol default",
    dialog: "May I?",
    // A sandbox that is killed leaves a `.git` in each folder that it may write, and every test's home is in /tmp.
    adjust: (home: Home) =>
      home.write(
        ".codex/config.toml",
        `${home.read(".codex/config.toml")}[sandbox_workspace_write]\nexclude_slash_tmp = true\n`,
      ),
  },
  opencode: {
    script: { Work: bash(WORK, "Worked."), Touch: bash("touch asked", "Asked."), Serve: bash(DETACHED, "Serving.") },
    ready: "Ask anything",
    dialog: "Allow once",
    adjust(home: Home) {
      const path = ".config/opencode/opencode.json";
      const permission = { bash: { "*": "allow", "touch *": "ask" } };
      home.write(path, JSON.stringify({ ...JSON.parse(home.read(path)), permission }));
    },
  },
  pi: {
    script: anthropic("bash", { command: DETACHED }),
    ready: "scripted",
    dialog: "Run it?",
    adjust: (home: Home) =>
      home.write(
        ".pi/agent/extensions/gate.js",
        `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) => { if (input.command.startsWith("touch")) await ui.confirm("Run it?", ""); });`,
      ),
  },
};
export const NAMES = Object.keys(AGENTS) as (keyof typeof AGENTS)[];

/** Returns each text that a request gives as the person's. Claude Code frames one that comes during a turn. */
function personsTexts({ messages, input }): string[] {
  const texts = (messages ?? input).flatMap(({ role, content }) =>
    role === "assistant" || !content
      ? []
      : typeof content === "string"
        ? content
        : content.map(({ text }) => text ?? ""),
  );
  return texts.flatMap((text: string) => {
    const framed = [...text.matchAll(/sent a new message while you were working:\n(.*?)\n\n/gs)];
    return framed.length > 0 ? framed.map(([, words]) => words) : text;
  });
}

/** A real agent that was started by hand after `ovvi setup`, and that has had its first turn. */
export async function messagedAgent(
  home: Home,
  name: keyof typeof AGENTS,
  place: "tmux" | "a bare terminal",
  flags: string[] = [],
) {
  const { script, ready, dialog, adjust } = AGENTS[name];
  const model = tappedModel(home, name, script);
  adjust(home);
  home.fileDesktop();
  home.write("project/work.sh", "for i in $(seq 300); do [ -e done ] && break; sleep 0.1; done\n");
  await home.ovvi(["setup", name, "--write"]);
  const listener = await home.serve([]);
  let window = await PairedWindow.open(home);
  // No listener finds the stage's server unless a hook names it.
  const hidden = place === "tmux" ? ["env"] : ["env", "-u", "TMUX", "-u", "TMUX_PANE"];
  const terminal = await stage(home, [...hidden, name, ...flags]);
  const { sees, press, say } = terminal;
  const comes = <Value>(condition: () => Value) =>
    until(condition, undefined, STEP_MS).catch(async (error) => {
      const { agents, strays } = window.world;
      throw new Error(
        `${error.message}\n${await sees("")}\n${JSON.stringify([
          agents,
          strays,
          heard()
            .slice(-4)
            .map((text) => text.slice(0, 300)),
        ])}`,
      );
    });
  const row = () => window.world.agents[0];
  const is = (state: string) => comes(() => row()?.state === state);
  /** The person's texts in the model's latest request, which holds the whole conversation. */
  const heard = () => (model.requests.length > 0 ? personsTexts(model.requests.at(-1)) : []);
  const stateOf = ({ id }) =>
    [...window.world.agents.flatMap(({ messages }) => messages), ...window.world.strays].find((one) => one.id === id)
      ?.state;
  const stands = (message, state: string) => comes(() => stateOf(message) === state);
  const sent: string[] = [];

  if (name === "codex") {
    await sees("Trust all");
    await press("2");
    await sees("");
    await press("Enter");
  }
  await sees(ready);
  await say("Hello");
  await comes(() => row()?.state === "done" && !["none", "keys"].includes(row().channel.kind));

  return {
    ...terminal,
    ...{ model, listener, dialog, comes, row, is, heard, stands },
    get world() {
      return window.world;
    },
    api: () => window.api,
    async reconnect() {
      await home.serve([]);
      window = await PairedWindow.open(home);
    },
    async send(text: string) {
      const { code, stdout, stderr, json } = await home.ovvi(["send", row().id, "--json", "--", text]);
      if (code !== 0) throw new Error(stdout + stderr);
      sent.push(text);
      return { id: json.id as string, text };
    },
    /** Waits until the model has the text, the window says so, and the turn is over. */
    async arrives(message) {
      await comes(() => heard().includes(message.text));
      await comes(() => ["delivered", undefined].includes(stateOf(message)));
      await is("done");
    },
    async never({ text }) {
      await Bun.sleep(QUIET_MS);
      expect(model.requests.flatMap(personsTexts).filter((one) => one === text)).toEqual([]);
    },
    expectEachOnce: () => expect(heard().filter((text) => sent.includes(text))).toEqual(sent),
    /** Starts a turn whose command runs until `release`. */
    async startWork() {
      rmSync(home.at("project/done"), { force: true });
      await say("Work");
      await comes(() => row().state === "working" && heard().at(-1) !== undefined && heard().includes("Work"));
      await sees("");
    },
    release: () => home.write("project/done", ""),
    async stop() {
      await press("Escape");
      // OpenCode wants a second Escape, and forgets the first at a time that an earlier stop has set.
      while (name === "opencode" && /esc (again to )?interrupt/.test(await sees(""))) await press("Escape");
    },
  };
}
