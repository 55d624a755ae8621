import { posix } from "node:path";
import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { endsUnwrapped, oneLine } from "../../protocol/text.ts";
import type { Agent, ShownCheck } from "../agent.ts";
import { ruledBox } from "../input-box.ts";
import { isTranscriptPath, linesTranscript } from "../lines.ts";
import { LOOKUP_MS, lookUp } from "../look-up.ts";
import { asArgument, clearKeys, hasRefused, offersAnother, pastes } from "./commands.ts";
import { readRecord } from "./records.ts";
import { nameIn, WORKSPACE } from "./workspace.ts";

const MAX_WORKSPACE_BYTES = 1024 * 1024;
const STATE = `\${0:-\${COPILOT_HOME:-$HOME/.copilot}/session-state}`;
/** Prints the locks that the given processes hold, the newest first. Each is in the folder of a conversation. */
const LOCKS = `for pid; do shift; set -- "$@" "${STATE}"/*/inuse."$pid".lock; done; ls -td "$@"`;
const KEYS = /\b(esc|enter)( to)? (cancel|back|close|select|accept|confirm)\b/i;

export const copilot: Agent = {
  name: "copilot",
  stopKeys: () => ["esc", "esc"],
  async launch(machine, { prompt, resume }) {
    const pin = resume?.id ?? crypto.randomUUID();
    const text = prompt && (await asArgument(machine, prompt));
    const args = [`${resume ? "--resume" : "--session-id"}=${pin}`, ...(text ? [`--interactive=${text}`] : [])];
    return { args, pin, sendsLater: Boolean(prompt) && !text };
  },
  async discover(machine, { processes }, pin) {
    const [newest] = await openFolders(
      machine,
      "",
      processes.map(({ pid }) => pid),
    );
    return newest ? posix.basename(newest) : pin;
  },
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => {
        if (isTranscriptPath(conversation)) return conversation;
        if (!/^[\w-]+$/.test(conversation)) return undefined;
        return (await lookUp(machine, ["sh", "-c", `ls -d "${STATE}/$1/events.jsonl"`, "", conversation])).lines[0];
      },
      readRecord,
      (path, signal) => readName(machine, posix.dirname(path), signal),
    ),
  mayShowAnother,
  asks: (screen) => typed(screen) === undefined && KEYS.test(screen.trimEnd().split("\n").slice(-5).join("\n")),
  works,
  typed,
  hasRefused,
  openEnding: /(\\|[@#]\S*)$/,
  pastes,
  // Even with a space after it, `/cler` would be corrected to `/clear`.
  menu: { offersAnother, clearKeys },
  putsBack: {
    shows: (box, prompt) => /^\[Paste #\d+ - \d+ lines\]$/.test(box) || endsUnwrapped(prompt, box),
    clearKey: "ctrl+c",
  },
};

/** The footer says how to stop a turn. It says the same between turns, while a background task runs. */
function works(screen: string): boolean {
  const [, , ...rest] = screen.split(/^─{10,} *$/m);
  const footer = rest.at(-1) ?? "";
  return /\besc (esc|again|interrupt)\b/.test(footer) && !footer.includes("Waiting for background");
}

/** A picker has rules too, and so has the box beside the sidebar, where keys would act on the list of sessions. */
function typed(screen: string): string | undefined {
  const lines = screen.split("\n");
  const top = lines.flatMap((line, at) => (/^─{10,} *$/.test(line) ? at : [])).at(-2);
  return top !== undefined && lines[top + 1]?.startsWith("❯") ? ruledBox(screen, /^❯/) : undefined;
}

/** One Copilot can hold several conversations, and only its terminal's title says which of them it shows. */
async function mayShowAnother(machine: Machine, { path, pid, title = "" }: ShownCheck): Promise<boolean> {
  const own = posix.dirname(path);
  const folders = await openFolders(machine, posix.dirname(own), [pid]);
  if (folders.every((folder) => folder === own)) return false;
  const signal = AbortSignal.timeout(LOOKUP_MS);
  const names = await Promise.all(folders.map((folder) => readName(machine, folder, signal)));
  const [, shown, cut] = /^(.+?)(…|\.\.\.)?( - GitHub Copilot)?$/.exec(title) ?? [];
  const fitting = folders.filter((_, at) => {
    const name = oneLine(names[at] ?? "");
    return shown !== undefined && (cut ? name.startsWith(shown) : name === shown);
  });
  return fitting.length !== 1 || fitting[0] !== own;
}

/** `state` is the folder of all conversations, or empty for the usual one. */
async function openFolders(machine: Machine, state: string, pids: number[]): Promise<string[]> {
  if (pids.length === 0) return [];
  return (await lookUp(machine, ["sh", "-c", LOCKS, state, ...pids.map(String)])).lines.map(posix.dirname);
}

async function readName(machine: Machine, folder: string, signal: AbortSignal): Promise<string | undefined> {
  const file = machine.files.read({ path: `${folder}/${WORKSPACE}`, limit: MAX_WORKSPACE_BYTES }, signal);
  return nameIn(await gather(file, MAX_WORKSPACE_BYTES).then(String, () => ""));
}
