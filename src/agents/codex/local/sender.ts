import { lstatSync, mkdirSync, renameSync } from "node:fs";
import { createFile, namesIn, readPlainText, removeFile } from "../../../client/files.ts";
import { homeFolder } from "../../../client/host.ts";
import { PANE_VARIABLES } from "../../../client/origin.ts";
import { callerPid, commandLineOf, isRunning } from "../../../client/processes.ts";
import type { HookSender } from "../../../client/reporter.ts";
import { DESK } from "../../../protocol/pane.ts";
import { cacheFolder, type Environment } from "../../../protocol/paths.ts";
import { type CodexThread, codexFolder, findTerminal } from "./terminal.ts";

const UNKNOWN_PANE = { HERDR_PANE_ID: DESK, TMUX: "", TMUX_PANE: "" };
const WITHOUT_TERMINAL = /codex (exec|e|review)( |$)| app-server( |$)/;
const MAX_RECORD_BYTES = 64 * 1024;
const RECORD_LIFETIME_MS = 30 * 86_400_000;

/**
 * Where a thread of Codex runs. A shared daemon runs every thread's hooks, commands and MCP servers with the first
 * Codex's environment. A hook can see the other processes, so it leaves this record for commands in the sandbox.
 */
interface ThreadPane {
  pid: number;
  /** The pane that the thread's processes inherit. A caller with a different pane was given it on purpose. */
  inherited: string;
  /** The pane variables that replace the inherited ones. */
  variables: Environment;
  /** The process is not known to be a terminal that shows the thread. */
  headless?: true;
}

/** Finds a hook's Codex and pane. It searches again if the terminal has closed, or at a prompt if none was found. */
export function hookSender(thread: CodexThread, env: Environment): HookSender {
  let record = readThreadPane(thread.id, env);
  const unsure = thread.prompted && record?.variables.HERDR_PANE_ID === DESK;
  if (!record || unsure || record.inherited !== inheritedPane(env) || !isRunning(record.pid)) {
    record = findSender(thread, env);
    writeThreadPane(thread.id, record, env);
  }
  return { pid: record.pid, env: { ...env, ...record.variables }, headless: record.headless };
}

/** Returns the process in which a hook last found the thread. */
export function threadProcess(id: string, env: Environment): number | undefined {
  return readThreadPane(id, env)?.pid;
}

/** Returns the environment for a thread's command or MCP call, corrected to the pane that it really comes from. */
export function threadEnvironment(id: string, env: Environment): Environment {
  const record = readThreadPane(id, env);
  if (record) return record.inherited === inheritedPane(env) ? corrected(env, record) : env;
  const socket = `${codexFolder(env)}/app-server-control/app-server-control.sock`;
  if (!lstatSync(socket, { throwIfNoEntry: false })) return env;
  const seesCodex = commandLineOf(callerPid()).split(" -")[0]?.includes("codex");
  return seesCodex ? corrected(env, findSender({ id, cwd: process.cwd() }, env)) : { ...env, ...UNKNOWN_PANE };
}

/** The daemon's children do not descend from their own Codex, so the process to look for in the pane is named too. */
function corrected(env: Environment, { pid, variables }: ThreadPane): Environment {
  return { ...env, ...variables, OVVI_TERMINAL_PID: String(pid) };
}

function findSender(thread: CodexThread, env: Environment): ThreadPane {
  const pid = callerPid();
  const inherited = inheritedPane(env);
  // What follows `--` is a prompt, which can hold any words.
  const [line = ""] = commandLineOf(pid).split(" -- ", 1);
  if (!line.includes(" app-server --listen unix:"))
    return { pid, inherited, variables: {}, headless: WITHOUT_TERMINAL.test(line) || undefined };
  const terminal = findTerminal(thread, env);
  if (!terminal) return { pid, inherited, variables: UNKNOWN_PANE, headless: true };
  const variables = Object.fromEntries(PANE_VARIABLES.map((name) => [name, terminal.env[name] ?? ""]));
  return { pid: terminal.pid, inherited, variables };
}

function inheritedPane(env: Environment): string {
  return `${env.HERDR_PANE_ID ?? ""} ${env.TMUX_PANE ?? ""}`;
}

function threadPanePath(id: string, env: Environment): string {
  return `${cacheFolder(homeFolder(env))}/codex/${Bun.hash(id).toString(36)}`;
}

function readThreadPane(id: string, env: Environment): ThreadPane | undefined {
  try {
    return JSON.parse(readPlainText(threadPanePath(id, env), MAX_RECORD_BYTES));
  } catch {
    return undefined;
  }
}

function writeThreadPane(id: string, record: ThreadPane, env: Environment): void {
  const path = threadPanePath(id, env);
  const folder = path.slice(0, path.lastIndexOf("/"));
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    createFile(`${path}.${process.pid}`, JSON.stringify(record));
    renameSync(`${path}.${process.pid}`, path);
    for (const name of namesIn(folder)) {
      if (Date.now() - lstatSync(`${folder}/${name}`).mtimeMs > RECORD_LIFETIME_MS) removeFile(`${folder}/${name}`);
    }
  } catch {
    // Reporting the event matters more than the record, which the next hook tries to write again.
  }
}
