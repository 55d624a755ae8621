import type { ChatEntry } from "../../agents/model.ts";
import { counted } from "../../text/count.ts";

/** The agents' names for the tools that do each deed, in lower case. */
const TOOLS = {
  ran: ["bash", "shell", "powershell"],
  read: ["read"],
  searched: ["grep", "glob", "find", "ls", "list", "websearch"],
  edited: ["edit", "multiedit", "write", "notebookedit", "apply_patch", "patch"],
};
type Deed = keyof typeof TOOLS | "other";

export interface RunSummary {
  /** What has been done, such as "Ran 3 commands, read 5 files, edited 2". */
  words: string;
  failed: number;
  denied: number;
  /** How many calls have no result. */
  unended: number;
  added: number;
  removed: number;
}

export function isCommand({ tool = "" }: ChatEntry): boolean {
  return TOOLS.ran.includes(tool.toLowerCase());
}

/** A read or an edit that has failed has not read or edited a file. */
function deedOf(call: ChatEntry): Deed {
  if (isCommand(call)) return "ran";
  if (call.failed) return "other";
  const name = call.tool?.toLowerCase() ?? "";
  return (["read", "searched", "edited"] as const).find((deed) => TOOLS[deed].includes(name)) ?? "other";
}

function fileCount(calls: readonly ChatEntry[]): number {
  const paths = calls.flatMap(({ id, text, edits }) => (edits?.length ? edits.map(({ path }) => path) : (text ?? id)));
  return new Set(paths).size;
}

/** Counts only the calls that were allowed and have a result, since any other may never have run. */
export function summariseRun(entries: readonly ChatEntry[]): RunSummary {
  if (entries[0]?.rewound) {
    const turns = counted(entries.filter(({ kind }) => kind === "prompt").length || 1, "turn");
    return {
      words: `Rewound: ${turns} that the agent no longer has`,
      failed: 0,
      denied: 0,
      unended: 0,
      added: 0,
      removed: 0,
    };
  }
  const calls = entries.filter(({ kind }) => kind === "tool");
  const ended = calls.filter(({ failed }) => failed !== undefined);
  const made = ended.filter(({ denied }) => !denied);
  const { ran, read, edited, searched, other } = Object.groupBy(made, deedOf);
  const deeds = [
    ran && `ran ${counted(ran.length, "command")}`,
    read && `read ${counted(fileCount(read), "file")}`,
    edited && `edited ${read ? fileCount(edited) : counted(fileCount(edited), "file")}`,
    searched && `made ${counted(searched.length, "search", "searches")}`,
    other &&
      `${searched ? "" : "made "}${counted(other.length, other.length < made.length ? "other call" : "tool call")}`,
  ];
  const words = deeds.filter(Boolean).join(", ") || counted(calls.length, "tool call");
  const hunks = ended.flatMap(({ failed, edits }) => (failed ? [] : (edits ?? []))).map(({ hunks }) => hunks);
  const lines = (sign: RegExp): number => hunks.reduce((sum, text) => sum + (text.match(sign)?.length ?? 0), 0);
  return {
    words: words.replace(/^./, (first) => first.toUpperCase()),
    failed: made.filter(({ failed }) => failed).length,
    denied: ended.length - made.length,
    unended: calls.length - ended.length,
    added: lines(/(^|\n)\+/g),
    removed: lines(/(^|\n)-/g),
  };
}
