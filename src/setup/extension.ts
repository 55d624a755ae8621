import type { AgentName } from "../protocol/agents.ts";
import { bellProgram } from "../protocol/paths.ts";
import { type FileChange, ownFileChange } from "./change.ts";
import { SHIM } from "./portable.ts";
import { TAKE_MESSAGES } from "./take-messages.ts";

const MARK = "// Written by `ovvi setup`, which overwrites it.";

/** The code that every extension starts with. Nothing in it throws, and the agent waits for none of it. */
const SENDER = `
const TURN_MS = 2000;
let last = Promise.resolve();

const within = (ms, promise) =>
  new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    promise.then(() => resolve(clearTimeout(timer)));
  });

/** Runs the hook, and gives what it printed if it ended well. */
function run(event, signal) {
  return new Promise((resolve) => {
    const hook = execFile(SHIM, ["hook", AGENT], { cwd: "/", signal }, (error, stdout) => resolve(error ? "" : stdout));
    hook.stdin.on("error", () => {}).end(JSON.stringify(event));
  }).catch(() => "");
}

/** Events go one at a time, so that they arrive in order. One with a signal awaits a decision, and holds up no other. */
function tell(event, signal) {
  const told = last.then(() => (signal?.aborted ? "" : run(event, signal)));
  if (!signal) last = last.then(() => within(TURN_MS, told));
  return told;
}

/** An agent that quits gives its last events a moment to leave. */
const flush = () => within(300, last);

/** Takes the person's messages until the returned function is called. It keeps no process alive. */
function listen(agent) {
  let bell;
  const host = {
    ...agent,
    rings() {
      bell = spawn(BELL, [], { cwd: "/", stdio: ["ignore", "pipe", "ignore"] }).on("error", () => {});
      bell.unref();
      bell.stdout.unref?.();
      return bell.stdout;
    },
    run: (words) => new Promise((resolve) => execFile(SHIM, words, { cwd: "/" }, (_, stdout) => resolve(stdout))),
    sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms).unref()),
  };
  void takeMessages(host);
  return () => {
    host.ended = true;
    bell?.kill();
  };
}
`;

/** A script that an agent with no hooks loads. `source` can call `tell`, `flush` and `listen`. */
export function extensionChange(path: string, agent: AgentName, source: string): FileChange {
  const script = `${MARK}
import { execFile, spawn } from "node:child_process";
import { homedir } from "node:os";

const SHIM = homedir() + ${JSON.stringify(SHIM.slice(1))};
const BELL = homedir() + ${JSON.stringify(bellProgram(""))};
const AGENT = ${JSON.stringify(agent)};${SENDER}${TAKE_MESSAGES}${source}`;
  return ownFileChange(path, "the extension, which runs the hook", script, (text) => text.startsWith(MARK));
}
