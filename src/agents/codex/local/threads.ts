import { lstatSync } from "node:fs";
import { AgentLog, lastEventIn } from "../../../client/agent-log.ts";
import { namesIn } from "../../../client/files.ts";
import { isObject } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { isRunning } from "../../../client/processes.ts";
import { logName, parseLines } from "../../../protocol/agent-log.ts";
import type { Environment } from "../../../protocol/paths.ts";
import { threadProcess } from "./sender.ts";
import { codexFolder, possibleOpeners } from "./terminal.ts";

const BETWEEN_TURNS = ["SessionStart", "Stop", "Interrupt"];

export function logOf(thread: string, env: Environment): AgentLog {
  return new AgentLog(homeFolder(env), "rpc", logName("codex", thread));
}

/** No hook reports `/new` or `/resume`, but the thread that the terminal turns to gets a lock at once. */
export function terminalHasLeft(thread: string, pid: number, env: Environment): "yes" | "maybe" | "no" {
  const lastEventTime = (id: string): number => Number(logOf(id, env).lastEvent()?.time) || 0;
  const [since, locks] = [lastEventTime(thread), openThreads(env)];
  const times = locks.map(({ opened }) => opened);
  const suspects = locks.flatMap(({ id, opened }): number[][] => {
    if (id === thread) return [];
    const owner = threadProcess(id, env);
    if (owner && isRunning(owner)) return lastEventTime(id) > since ? [[owner]] : [];
    return opened > since ? [possibleOpeners(pid, opened, times)] : [];
  });
  const ours = suspects.filter((pids) => pids.includes(pid));
  return ours.some((pids) => pids.length === 1) ? "yes" : ours.length > 0 ? "maybe" : "no";
}

/** A terminal shows one thread, so a prompt in `thread` ends its others. One that still works may be returned to. */
export function endLeftThreads(thread: string, pid: number, env: Environment): void {
  for (const { id } of openThreads(env)) {
    if (id === thread || threadProcess(id, env) !== pid) continue;
    const log = logOf(id, env);
    const lines = parseLines(log.read());
    const last = lastEventIn(lines);
    const name = isObject(last?.event) ? String(last.event.hook_event_name) : "";
    // No hook reports a failed turn, which a listener notes instead.
    const { polled } = lines.findLast((line) => line === last || line.polled) ?? {};
    const hasFailed = name !== "SessionEnd" && isObject(polled) && polled.state === "failed";
    if (last && (BETWEEN_TURNS.includes(name) || hasFailed)) log.end();
  }
}

function openThreads(env: Environment): { id: string; opened: number }[] {
  const folder = `${codexFolder(env)}/thread-writer-locks`;
  return namesIn(folder).flatMap((name) => {
    const opened = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs;
    return opened === undefined || name.startsWith(".") ? [] : { id: name.replace(/\.lock$/, ""), opened };
  });
}
