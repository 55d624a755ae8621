import * as v from "valibot";
import type { Machine } from "../../machine/machine.ts";
import { isCommand } from "../../protocol/message.ts";
import { endsUnwrapped } from "../../protocol/text.ts";
import type { Agent } from "../agent.ts";
import { ruledBox } from "../input-box.ts";
import { isTranscriptPath, lastRecordsWith, linesTranscript } from "../lines.ts";
import { lookUp } from "../look-up.ts";
import { readRecord } from "./records.ts";

const PROMPT_BOX = /^─{10,}.*\n[❯!>]/m;
const DIALOG = /\b(esc|enter) to (cancel|close|confirm|continue|exit|go back)\b|^ +❯ \d+\. /im;

const SPINNER = /^[·✢✳✶✻✽*] .*… \(/;
const TITLES = [
  ["custom-title", "customTitle"],
  ["ai-title", "aiTitle"],
] as const;

const Id = v.pipe(v.string(), v.uuid());
const Running = v.pipe(v.string(), v.parseJson(), v.object({ sessionId: Id, kind: v.literal("interactive") }));

export const claude: Agent = {
  name: "claude",
  stopKeys: () => ["esc"],
  async launch(_, { prompt, resume }) {
    const pin = resume?.id ?? crypto.randomUUID();
    // Even after `--`, a lone word such as `update` would be a subcommand.
    const text = prompt?.replace(/^[\w-]+$/, "$& ");
    const said = text ? ["--", spaced(text)] : [];
    return { args: [resume ? "--resume" : "--session-id", pin, ...said], pin };
  },
  /** Each Claude process records its conversation's id in a file, and updates it on `/clear` and `/resume`. */
  async discover(machine, { processes }, pin) {
    const files = await processFiles(
      machine,
      processes.map(({ pid }) => pid),
    );
    return files.map((file) => v.safeParse(Running, file)).find((parsed) => parsed.success)?.output.sessionId ?? pin;
  },
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => {
        if (isTranscriptPath(conversation)) return conversation;
        const script = 'for file in "$folder"/projects/*/"$1.jsonl"; do [ -f "$file" ] && printf "%s\\n" "$file"; done';
        return v.is(Id, conversation) ? (await inFolders(machine, script, conversation))[0] : undefined;
      },
      readRecord,
      (path, signal) => readTitle(machine, path, signal),
    ),
  asks: (screen) => !PROMPT_BOX.test(screen) && DIALOG.test(screen),
  works,
  typed: (screen) => ruledBox(screen, /^[❯>]/),
  openEnding: /(\\|@\S*|(^|\s):[\w+-]+)$/,
  pastes: (text) => [isCommand(text) ? spaced(text) : text],
  putsBack: { shows, clearKey: "ctrl+c" },
};

/** After a space, a slash command still runs, and any other `/word` is text where it would be refused. */
function spaced(prompt: string): string {
  return prompt.replace(/^\//, " /");
}

/** During a turn, a spinner stands above the input box, and the footer under the box says how to interrupt. */
function works(screen: string): boolean {
  const [above = "", , footer = ""] = screen.split(/^─{10,}.*$/m).slice(-3);
  // An answer's lines begin with a bullet or are indented.
  return (
    footer.includes("esc to interrupt") || SPINNER.test(above.split("\n").findLast((line) => /^\S/.test(line)) ?? "")
  );
}

/** A name that the person chose comes before the one that the model made. */
async function readTitle(machine: Machine, path: string, signal: AbortSignal): Promise<string | undefined> {
  for (const [type, field] of TITLES) {
    const records = await lastRecordsWith(machine, path, `{"type":"${type}"`, signal);
    const title = records.findLast((record) => record.type === type)?.[field];
    if (title && typeof title === "string") return title;
  }
  return undefined;
}

/** The input box wraps a prompt, shows only the end of a tall one, and shows a placeholder for a long paste. */
function shows(typed: string, prompt: string): boolean {
  return /^\[Pasted text #\d+( \+\d+ lines?)?\]$/.test(typed) || endsUnwrapped(prompt, typed);
}

/** Returns the JSON status file of each of these Claude processes. */
export function processFiles(machine: Machine, pids: number[]): Promise<string[]> {
  return inFolders(machine, 'for pid; do cat "$folder/sessions/$pid.json" && echo; done', ...pids.map(String));
}

/** Runs `script` for each `$folder` that Claude Code may use, in one round trip, and returns the printed lines. */
async function inFolders(machine: Machine, script: string, ...args: string[]): Promise<string[]> {
  const argv = ["sh", "-c", `for folder in \${CLAUDE_CONFIG_DIR:+"$CLAUDE_CONFIG_DIR"} ~/.claude; do ${script}; done`];
  return (await lookUp(machine, [...argv, "sh", ...args], { limit: 256 * 1024 })).lines;
}
