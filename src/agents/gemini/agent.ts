import { posix } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import type { Foreground } from "../../session/controls.ts";
import type { Agent, Launch, LaunchRequest } from "../agent.ts";
import { isTranscriptPath, lastRecordsWith, linesTranscript } from "../lines.ts";
import { lookUp } from "../look-up.ts";
import { neverOpened } from "./opened.ts";
import { readRecord } from "./records.ts";
import { asks, stopKeys, typed, works } from "./screen.ts";
import { skipsTrustDialog } from "./trust.ts";

/** A transcript's name has only this much of its conversation's id. */
const ID_START = 8;
const ONLY_PATHS = /^(?:(?:\/\S*\w|'\/[^'\n]*'|"\/[^"\n]*")(?:\s+|$))+$/;
const FIND = `ls -t "\${GEMINI_CLI_HOME:-$HOME}"/.gemini/tmp/*/chats/session-*-"$0".jsonl`;
/**
 * Prints when the conversation `$0` was last written, and when a command last left it, from the log of all prompts.
 * `tail` can cut a character in two, at which the `tr` of macOS stops unless it reads bytes.
 */
const LEFT = `file=$(${FIND} | head -n 1); [ -n "$file" ] || exit
export LC_ALL=C
tail -c 65536 "$file" | grep -ao '"lastUpdated":"[^"]*' | tail -n 1 | cut -d '"' -f 4 | grep . || exit
tail -c 65536 "$(dirname "$file")/../logs.json" | tr -d ' \\n' |
  grep -aoE '"sessionId":"'"$0"'[^}]*"message":"/(clear|new)","timestamp":"[^"]*' | tail -n 1 | sed 's/.*"//'`;
const IS_ITS_FOLDER = `[ "$(cat "$0/../.project_root")" = "$(pwd -P)" ]`;
/** Prints the transcripts beside `$0` that have since been opened again, by a Gemini that was not started for that. */
const REOPENED = `find "$(dirname "$0")" -maxdepth 1 -name 'session-*.jsonl' -newer "$0" | while read -r file; do
  id=$(tail -n 4 "$file" | sed -n 's/^{"$set":{"sessionId":"\\([^"]*\\)".*/\\1/p' | tail -n 1)
  [ -z "$id" ] || ps axww -o command= | grep -qe "-[-]resume[ =]$id" || printf '%s\\n' "$file"
done`;

export const gemini: Agent = {
  name: "gemini",
  leavesNoLock: true,
  neverOpened,
  stopKeys,
  images: ["PNG", "JPEG", "WebP", "HEIC"],
  launch,
  discover,
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => {
        if (isTranscriptPath(conversation)) return conversation;
        if (!/^[0-9a-f-]{8,36}$/.test(conversation)) return undefined;
        return (await lookUp(machine, ["sh", "-c", FIND, conversation.slice(0, ID_START)])).lines[0];
      },
      readRecord,
      async (path, signal) => {
        const summary = Object(
          (await lastRecordsWith(machine, path, '{"$set":{"summary"', signal)).at(-1)?.$set,
        ).summary;
        return typeof summary === "string" ? summary : undefined;
      },
    ),
  /** No hook reports `/resume`, but the conversation that it opens gets a record at once. */
  mayShowAnother: async (machine, { path }) => (await lookUp(machine, ["sh", "-c", REOPENED, path])).lines.length > 0,
  asks,
  works,
  typed,
  showsBoxEarly: true,
  pastes,
  openEnding: /(\\|@\S*)$/,
};

function pastes(text: string): string[] {
  // After a space, a command still runs, and opens no menu. A space at its end would open the menu of its subcommands.
  const spaced = text.replace(/^\/[^\s/]*(?!\S)/, " $&");
  // Gemini would turn a paste of nothing but paths into mentions, and then ask whether it may read the uploads.
  return ONLY_PATHS.test(text) ? spaced.split(/(?=\w\W*$)/) : [spaced];
}

/** Gemini sends a prompt from its command line before it asks whether to trust the folder, and again afterwards. */
async function launch(machine: Machine, { cwd, prompt, resume }: LaunchRequest): Promise<Launch> {
  const sendsLater = prompt !== undefined && !(await skipsTrustDialog(machine, cwd));
  const said = prompt && !sendsLater ? [`--prompt-interactive=${prompt}`] : [];
  // Gemini looks for an id only among the conversations of its own folder. Any other it copies, under a new id.
  if (resume && !(await lookUp(machine, ["sh", "-c", IS_ITS_FOLDER, posix.dirname(resume.source)], { cwd })).ok)
    return { args: ["--session-file", resume.source, ...said], sendsLater };
  const id = resume?.id ?? crypto.randomUUID();
  return { args: [resume ? "--resume" : "--session-id", id, ...said], pin: id.slice(0, ID_START), sendsLater };
}

/** With no hooks, the conversation that follows `/clear` cannot be told from another Gemini's. */
async function discover(machine: Machine, _: Foreground, pin: string | undefined): Promise<string | undefined> {
  const [written = "", left = ""] = pin ? (await lookUp(machine, ["sh", "-c", LEFT, pin])).lines : [];
  return left > written ? undefined : pin;
}
