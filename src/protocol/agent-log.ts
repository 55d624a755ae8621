import type { Ring } from "./ring.ts";

export const LOG_ENDING = ".events";
/** A log that has grown past this size takes the place of its older half. */
export const LOG_BYTES = 32 * 1024;
/** Only this much of a file's end is read. An honest half is smaller, even with its longest line. */
export const MAX_LOG_BYTES = 128 * 1024;
/** The limit for a machine, and separately for its sandboxes. */
export const MAX_LOGS = 400;

/** A log keeps this many characters of a last message. A longer one ends in an ellipsis. */
export const MAX_AGENT_TEXT = 6000;

/** The fields of a line that decide which permissions are open. The hook that waits and every listener read them. */
export interface AskFields {
  id: string;
  /** The tool call for which the agent asks permission. */
  asks?: string;
  /** The names of a tool call that has ended. */
  ran?: string[];
  /** The line comes from a subagent. */
  sub?: boolean;
  /** A turn of the main agent begins or ends, so none of its dialogs can still be open. */
  turns?: boolean;
  /** The ids of the permissions that have been decided. Their calls run if `allowed` is set. */
  settles?: string[];
  allowed?: boolean;
}

/** The line that a hook writes for its event. */
export interface HookLine extends AskFields {
  program: string;
  event: Record<string, unknown>;
  ring: Ring;
  pid?: number;
  /** What tells the process from a later one with the same pid. */
  start?: string;
  /** The agent has no terminal of its own. */
  headless?: boolean;
}

/** A permission that an agent has asked for, and whose call has not ended. */
export interface Ask {
  id: string;
  call: string;
  sub: boolean;
  allowed: boolean;
}

/** Returns the name of an agent's log, without its ending. */
export function logName(program: string, session: string): string {
  return Bun.hash(`${program} ${session}`).toString(16).padStart(16, "0");
}

export function isLogName(name: string): boolean {
  return /^[0-9a-f]{16}$/.test(name);
}

/** Returns the log that a file is one half of. */
export function logNameOf(fileName: string): string | undefined {
  return /^([0-9a-f]{16})\.events(\.old)?$/.exec(fileName)?.[1];
}

/** Parses each line that is a JSON object. A torn line, as a full disk leaves, is skipped. */
export function parseLines(text: string): Record<string, unknown>[] {
  const lines: Record<string, unknown>[] = [];
  for (const line of text.split("\n")) {
    try {
      if (line.startsWith("{")) lines.push(JSON.parse(line));
    } catch {
      // The next line begins with a newline of its own, so it is whole.
    }
  }
  return lines;
}

/** Checks a line without a schema library, because the hook loads no package. */
export function hasAskFields(line: Record<string, unknown>): line is Record<string, unknown> & AskFields {
  const { id, ran = [], settles = [] } = line;
  return typeof id === "string" && Array.isArray(ran) && Array.isArray(settles);
}

/**
 * Returns the permissions that are left after a line. No agent gives a permission's call an id that is sure to be
 * unique, so a result belongs to a like call that was allowed, or else to the oldest, which the terminal shows first.
 */
export function asksAfter(before: readonly Ask[], line: AskFields): Ask[] {
  const { id, asks: call, ran = [], settles = [], allowed = false, sub = false, turns } = line;
  if (call !== undefined)
    return before.some((ask) => ask.id === id) ? [...before] : [...before, { id, call, sub, allowed }];
  if (turns) return before.filter((ask) => ask.sub);
  const alike = before.filter((ask) => ran.includes(ask.call));
  const ended = alike.find((ask) => ask.allowed) ?? alike[0];
  return before.flatMap((ask) => {
    if (!settles.includes(ask.id)) return ask === ended ? [] : ask;
    return allowed ? { ...ask, allowed } : [];
  });
}
