import type { Machine } from "../../machine/machine.ts";
import type { Foreground } from "../../session/controls.ts";
import type { Agent, Launch, LaunchRequest } from "../agent.ts";
import { ruledBox } from "../input-box.ts";
import { isTranscriptPath, lastRecordsWith, linesTranscript } from "../lines.ts";
import { lookUp } from "../look-up.ts";
import { codexHomeOf } from "./home.ts";
import { readRecord } from "./records.ts";

const DAY_MS = 86_400_000;
const THREAD = "[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}";

/**
 * Lists the lock and rollout files that the given processes have open, newest first. A thread has its lock from the
 * start and its rollout from the first prompt, and keeps both after `/new`. A `!` marks a subagent's rollout.
 */
const HELD = `for pid; do
  if [ -d "/proc/$pid/fd" ]; then ls -l "/proc/$pid/fd" | sed -n 's/^[^>]*> //p'
  else PATH=$PATH:/usr/sbin lsof -nP -Fn -p "$pid" | sed -n 's/^n//p'; fi
done | grep -E '^/.*/(thread-writer-locks/[^/]*[.]lock|rollout-[^/]*[.]jsonl)$' | tr '\\n' '\\0' |
  xargs -0 -r ls -td | while read -r file; do
    head -n 1 "$file" | grep -q '"source":{"subagent"' && printf '!'
    printf '%s\\n' "\${file##*/}"
  done`;

export const codex: Agent = {
  name: "codex",
  stopKeys: () => ["esc"],
  // These end its key reports, its focus reports and its own screen, and show the cursor.
  terminalReset: "\x1b[<u\x1b[>4;0m\x1b[?1004l\x1b[?1049l\x1b[?25h",
  launch,
  discover,
  transcript: (machine, thread) =>
    linesTranscript(machine, rolloutLocator(machine, thread), readRecord, (path, signal) =>
      readTitle(machine, path, signal),
    ),
  asks,
  works,
  typed,
  openEnding: /([@$]\S*|^\/[^\s/]*)$/,
};

/** Turns off Codex's shared daemon. It holds every pane's thread files, so they would not identify this pane's. */
async function launch(_: Machine, { prompt, resume }: LaunchRequest): Promise<Launch> {
  // Codex would run a prompt that begins with `!` in the shell.
  const said = prompt ? ["--", prompt.replace(/^!/, " !")] : [];
  return { args: [...(resume ? ["resume", resume.id] : []), "--no-daemon", ...said] };
}

async function discover(machine: Machine, { processes }: Foreground): Promise<string | undefined> {
  const { lines } = await lookUp(machine, ["sh", "-c", HELD, "sh", ...processes.map(({ pid }) => String(pid))]);
  const threadsIn = (line: string): string[] =>
    [...lines.join("\n").matchAll(new RegExp(line, "gm"))].flatMap(([, id]) => id ?? []);
  const subagents = threadsIn(`^!.*(${THREAD})\\.`);
  return threadsIn(`(${THREAD})\\.`).find((thread) => !subagents.includes(thread));
}

/** A thread's id begins with its creation time. Its rollout is in that day's folder, by the machine's time zone. */
function rolloutLocator(machine: Machine, thread: string): () => Promise<string | undefined> {
  let home: string | undefined;
  return async () => {
    if (isTranscriptPath(thread)) return thread;
    if (!new RegExp(`^${THREAD}$`).test(thread)) return undefined;
    home ??= /^\/.*/.exec((await lookUp(machine, ["printenv", "CODEX_HOME"])).lines[0] ?? "")?.[0] ?? "~/.codex";
    const made = Number.parseInt(thread.replace("-", "").slice(0, 12), 16);
    for (const time of [made, made - DAY_MS, made + DAY_MS]) {
      const path = `${home}/sessions/${new Date(time).toISOString().slice(0, 10).replaceAll("-", "/")}`;
      const folder = await machine.files.stat({ path });
      if (folder?.kind !== "folder") continue;
      const rollout = (await machine.files.list({ path })).entries.find(({ name }) => name.endsWith(`${thread}.jsonl`));
      if (rollout) return `${folder.real}/${rollout.name}`;
    }
    return undefined;
  };
}

/** The title is not in the rollout, but in an index beside the rollouts' folder. */
async function readTitle(machine: Machine, rollout: string, signal: AbortSignal): Promise<string | undefined> {
  const [home, thread] = [codexHomeOf(rollout), new RegExp(`(${THREAD})\\.jsonl$`).exec(rollout)?.[1]];
  const index = home && thread && (await machine.files.stat({ path: `${home}/session_index.jsonl` }));
  const name = index && (await lastRecordsWith(machine, index.real, thread, signal)).at(-1)?.thread_name;
  return typeof name === "string" ? name : undefined;
}

/** During a turn, the last line with a bullet counts the time, and says how to interrupt. */
function works(screen: string): boolean {
  const status = screen.split("\n").findLast((line) => /^[•◦] /.test(line));
  return /\((\d+[hms] )+• esc to interrupt\)/.test(status ?? "");
}

/** A dialog replaces the composer, which has a rule above and below. A dialog has a cursor, or names its keys. */
function asks(screen: string): boolean {
  const lines = screen.split("\n").filter((line) => line.trim() !== "");
  const cursor = lines.findLastIndex((line) => /^ ?[›>] /.test(line));
  const ruled = (line = ""): boolean => /^─+\s*$/.test(line);
  if (ruled(lines[cursor - 1]) && lines.slice(cursor, cursor + 3).some(ruled)) return false;
  const keys = /(^\s*|press |· | {2})(enter|esc)\b(?! to interrupt)/i;
  return (
    /^ ?[›>] \d+\. /.test(lines[cursor] ?? "") ||
    lines.slice(Math.max(cursor + 1, lines.length - 3)).some((line) => keys.test(line))
  );
}

/** A dialog can have horizontal rules too, but only the composer has its cursor right below a rule. */
function typed(screen: string): string | undefined {
  return /^─+ *\n[›!]/m.test(screen) ? ruledBox(screen, /^›/) : undefined;
}
