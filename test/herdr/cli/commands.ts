import { answersPing, request } from "../call.ts";
import { type Paths, pathsFor, release } from "../paths.ts";

export class UsageError extends Error {}

/** Removes the first `--name value` or `--name=value` from `args` and returns the value. */
export function takeValue(args: string[], name: string): string | undefined {
  const at = args.findIndex((arg) => arg === name || arg.startsWith(`${name}=`));
  if (at < 0) return undefined;
  const [flag = ""] = args.splice(at, 1);
  const value = flag === name ? args.splice(at, 1)[0] : flag.slice(name.length + 1);
  if (value === undefined) throw new UsageError(`${name} needs a value`);
  return value;
}

export function takeCount(args: string[], name: string): number | undefined {
  const value = takeValue(args, name);
  if (value !== undefined && !/^\d+$/.test(value)) throw new UsageError(`${name} needs a whole number`);
  return value === undefined ? undefined : Number(value);
}

/** The one word left once the options are taken. */
export function onlyWord(args: string[], meaning: string): string {
  const [word] = args;
  if (word === undefined || args.length > 1) throw new UsageError(`expected one ${meaning}, got: ${args.join(" ")}`);
  return word;
}

export async function runCommand(paths: Paths, [noun, verb, ...args]: string[]): Promise<number> {
  const show = (params: object) => forward(paths, `cli:${noun}:${verb}`, `${noun}.${verb}`, params);
  const report = (params: object) => forward(paths, "cli:request", `${noun}.report_metadata`, params);
  switch (`${noun} ${verb}`) {
    case "server stop":
      return stopServer(paths);
    case "status server":
      return showStatus(paths);
    case "session list":
      if (args[0] !== "--json") throw new UsageError("the stand-in lists sessions only with --json");
      return listSessions(paths);
    case "pane get":
      return show({ pane_id: onlyWord(args, "pane id") });
    case "pane list":
      return show({ workspace_id: takeValue(args, "--workspace") });
    case "pane report-metadata":
      return report({ ...takeMetadata(args), pane_id: onlyWord(args, "pane id") });
    case "workspace get":
      return show({ workspace_id: onlyWord(args, "workspace id") });
    case "workspace list":
      return show({});
    case "workspace report-metadata":
      return report({ ...takeMetadata(args), workspace_id: onlyWord(args, "workspace id") });
    case "notification show":
      return show({ body: takeValue(args, "--body"), title: onlyWord(args, "title") });
    default:
      throw new UsageError(`the stand-in has no command "${noun ?? ""} ${verb ?? ""}"`);
  }
}

function takeMetadata(args: string[]) {
  const source = takeValue(args, "--source");
  if (!source) throw new UsageError("--source is required");
  const tokens: Record<string, string | null> = {};
  for (let pair = takeValue(args, "--token"); pair !== undefined; pair = takeValue(args, "--token")) {
    const at = pair.indexOf("=");
    if (at < 1) throw new UsageError("--token needs NAME=VALUE");
    tokens[pair.slice(0, at)] = pair.slice(at + 1);
  }
  for (let name = takeValue(args, "--clear-token"); name; name = takeValue(args, "--clear-token")) tokens[name] = null;
  if (Object.keys(tokens).length === 0) throw new UsageError("give --token or --clear-token");
  return { source, tokens, seq: takeCount(args, "--seq"), ttl_ms: takeCount(args, "--ttl-ms") };
}

async function forward(paths: Paths, id: string, method: string, params: object): Promise<number> {
  const reply = await request(paths.socket, id, method, params).catch(() => undefined);
  if (!reply) {
    const error = { code: "server_not_running", message: `nothing answers at ${paths.socket}` };
    console.error(JSON.stringify({ id, error }));
    return 1;
  }
  if (reply.error) console.error(sortedJson(reply));
  else if (reply.result.type !== "ok") console.log(sortedJson(reply));
  return reply.error ? 1 : 0;
}

// Shell clients pick fields out of this output with patterns, so the order of keys is part of the format.
function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_, part) =>
    part?.constructor === Object ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );
}

async function stopServer({ socket }: Paths): Promise<number> {
  if (!(await request(socket, "cli:request", "server.stop", {}).catch(() => undefined))) {
    console.error(`nothing answers at ${socket}`);
    return 1;
  }
  while (await answersPing(socket)) await Bun.sleep(10);
  return 0;
}

async function showStatus({ socket }: Paths): Promise<number> {
  const status = (await answersPing(socket))
    ? `running\nversion: ${release.version}\nprotocol: ${release.protocol}\ncompatible: yes`
    : "not running";
  console.log(`status: ${status}\nsocket: ${socket}`);
  return 0;
}

async function listSessions({ root }: Paths): Promise<number> {
  const { readdir } = await import("node:fs/promises");
  const entries = await readdir(`${root}/sessions`, { withFileTypes: true }).catch(() => []);
  const named = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  const sessions = [];
  for (const name of ["default", ...named.sort()]) {
    const { folder, socket } = pathsFor(process.env, name);
    const running = await answersPing(socket);
    sessions.push({ default: name === "default", name, running, session_dir: folder, socket_path: socket });
  }
  console.log(JSON.stringify({ sessions }));
  return 0;
}
