import { readFileSync, realpathSync, statSync } from "node:fs";
import { namesIn } from "../../../client/files.ts";
import { processFile, procStat, terminalOf } from "../../../client/processes.ts";
import type { Environment } from "../../../protocol/paths.ts";

/** A Codex makes its first thread within this long of starting. */
const START_MS = 10_000;
/** Linux dates a terminal's last input in steps of 8 s, and a thread opens within 2 s of the key. */
const [TYPED_STEP_MS, OPENING_MS] = [8000, 2000];
const TYPED_MS = TYPED_STEP_MS + OPENING_MS;
const TICK_MS = 10;

/** A Codex in a terminal, whose threads the shared daemon runs. */
export interface CodexTerminal {
  pid: number;
  env: Environment;
  /** The working folder. It is undefined if Codex resumed a thread, because that thread may have any folder. */
  folder?: string;
  started: number;
  typed: number;
}

export interface CodexThread {
  id: string;
  cwd: string;
  /** Whether the person has just sent the thread a prompt. */
  prompted?: boolean;
}

export function codexFolder(env: Environment): string {
  return env.CODEX_HOME || `${env.HOME}/.codex`;
}

/** Finds the terminal that shows a thread. Codex does not record it, so it is inferred from folders and times. */
export function findTerminal(thread: CodexThread, env: Environment): CodexTerminal | undefined {
  const ours = allTerminals().filter((terminal) => codexFolder(terminal.env) === codexFolder(env));
  return chooseTerminal(thread, ours, namesIn(`${codexFolder(env)}/thread-writer-locks`), Date.now());
}

/** Returns the Codex terminals that may have opened a thread at that time. `others` has all threads' times. */
export function possibleOpeners(own: number, time: number, others: readonly number[]): number[] {
  const terminals = allTerminals().filter(({ pid }) => pid !== own);
  const isFirstOf = ({ started }: CodexTerminal): boolean =>
    started <= time && time - started < START_MS && !others.some((other) => other > started && other < time);
  if (terminals.some(isFirstOf)) return [];
  const typed = statSync(terminalOf(own), { throwIfNoEntry: false })?.atimeMs ?? time;
  const since = Math.floor((time - OPENING_MS) / TYPED_STEP_MS) * TYPED_STEP_MS;
  return [...terminals, { pid: own, typed }].flatMap(({ pid, typed }) => (typed >= since ? pid : []));
}

function allTerminals(): CodexTerminal[] {
  return namesIn("/proc").flatMap((name) => readCodexTerminal(Number(name)) ?? []);
}

/** `threads` has the ids of all open threads. */
export function chooseTerminal(
  thread: CodexThread,
  terminals: CodexTerminal[],
  threads: string[],
  now: number,
): CodexTerminal | undefined {
  const possible = terminals.filter(({ folder = thread.cwd }) => folder === thread.cwd);
  if (possible.length <= 1) return possible[0];
  const born = threadStartTime(thread.id);
  const births = threads.map(threadStartTime).filter((time) => time < born);
  // `latest` has the terminals that had just started, with no thread made since. Two that started together both match.
  const latest = possible.filter(
    ({ started }) => started <= born && born - started < START_MS && !births.some((time) => time > started),
  );
  const typing = possible.filter(({ typed }) => thread.prompted && now - typed < TYPED_MS);
  const left =
    latest.length > 0 && typing.length > 0 ? latest.filter((one) => typing.includes(one)) : [...latest, ...typing];
  return left.length === 1 ? left[0] : undefined;
}

/** A thread's id begins with the time it was made. */
function threadStartTime(thread: string): number {
  return Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
}

function readCodexTerminal(pid: number): CodexTerminal | undefined {
  const status = pid > 0 ? procStat(pid) : undefined;
  if (status?.name !== "codex" || !status.inTerminal) return undefined;
  const words = processFile(pid, "cmdline").split("\0");
  if (["app-server", "exec", "--no-daemon"].some((word) => words.includes(word))) return undefined;
  try {
    const pairs = processFile(pid, "environ").split("\0");
    const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2)));
    const named = /\0(?:-C\0?|--cd[\0=])([^\0]+)/.exec(words.join("\0"))?.[1] ?? "";
    const folder = words.includes("resume")
      ? undefined
      : realpathSync(named.startsWith("/") ? named : `/proc/${pid}/cwd/${named}`);
    const booted = Date.now() - Number.parseFloat(readFileSync("/proc/uptime", "utf8")) * 1000;
    return {
      pid,
      env,
      folder,
      started: booted + status.startTicks * TICK_MS,
      typed: statSync(`/proc/${pid}/fd/0`).atimeMs,
    };
  } catch {
    // The process has ended, or belongs to another user.
    return undefined;
  }
}
