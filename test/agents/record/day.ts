import { readFileSync } from "node:fs";
import type { Home } from "../../support/home.ts";
import { keepFixture, keepScreens } from "./stage.ts";

const EVENTS = {
  gemini: ["SessionStart", "BeforeAgent", "Notification", "AfterTool", "AfterAgent", "SessionEnd"],
  copilot: ["SessionStart", "UserPromptSubmit", "Notification", "Stop", "SessionEnd"],
};
const TRANSCRIPTS = { gemini: ".gemini/tmp/*/chats/*.jsonl", copilot: ".copilot/session-state/*/events.jsonl" };
/** These records hold the program's own prompts, which are not ours to keep. */
const PROMPTS = /^(system\.message|model\.|hook\.)/;

/** Records an agent's hook events, what its row said between them, and its transcript's length at each of those steps. */
export class DayRecorder {
  readonly screens: Record<string, string> = {};

  constructor(
    private readonly home: Home,
    private readonly name: keyof typeof EVENTS,
  ) {}

  /** Adds a hook of its own to the agent's settings. */
  listen() {
    const { home, name } = this;
    const step = `printf '{"lines":%s,"event":%s}\\n' "$(cat ~/${TRANSCRIPTS[name]} | wc -l)" "$event" >> ~/steps`;
    // Copilot writes its transcript late.
    const command = home.program("note-event", `event=$(cat); [ ${name} = gemini ] || sleep 0.25; ${step} 2>/dev/null`);
    const each = (hook: object) => Object.fromEntries(EVENTS[name].map((event) => [event, [hook]]));
    if (name === "copilot")
      home.write(
        ".copilot/hooks/record.json",
        JSON.stringify({ version: 1, hooks: each({ type: "command", bash: command }) }),
      );
    else {
      const hooks = each({ hooks: [{ type: "command", name: "record", command: `${command} 2>/dev/null` }] });
      home.write(".gemini/settings.json", JSON.stringify({ ...JSON.parse(home.read(".gemini/settings.json")), hooks }));
    }
  }

  note(label: string, screen: string, { state, text }: { state: string; text: string }) {
    this.screens[label] = screen;
    const step = { lines: this.transcript().length, label, state, text };
    this.home.write("steps", `${this.home.read("steps")}${JSON.stringify(step)}\n`);
  }

  keep() {
    const plain = (text: string) => text.replaceAll(this.home.path, "/tmp/home");
    const lines = (records: object[]) => plain(records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    const steps = this.home
      .read("steps")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    for (const { event } of steps) delete event?.tool_response;
    keepFixture(`${this.name}-day.jsonl`, lines(steps));
    keepFixture(`${this.name}.jsonl`, lines(this.transcript().map(withoutPrompts)));
    keepScreens(this.name, JSON.parse(plain(JSON.stringify(this.screens))));
  }

  private transcript() {
    const [path] = new Bun.Glob(TRANSCRIPTS[this.name]).scanSync({ cwd: this.home.path, dot: true, absolute: true });
    return readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
}

function withoutPrompts(record) {
  if (PROMPTS.test(record.type)) return { ...record, data: {} };
  for (const call of record.toolCalls ?? []) call.description = "";
  const text = JSON.stringify(record).replace(
    /<session_context>.*?<\/session_context>/g,
    "<session_context></session_context>",
  );
  return JSON.parse(text, (key, value) => (key === "toolTelemetry" || key === "promptRequest" ? undefined : value));
}
