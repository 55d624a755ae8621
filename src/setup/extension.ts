import type { AgentName } from "../protocol/agents.ts";
import { type FileChange, NOT_OURS } from "./change.ts";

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
`;

/** A script that an agent with no hooks loads, to run `ovvi hook` for it. `source` can call `tell` and `flush`. */
export function extensionChange(path: string, agent: AgentName, shim: string, source: string): FileChange {
  const script = `${MARK}
import { execFile } from "node:child_process";

const SHIM = ${JSON.stringify(shim)};
const AGENT = ${JSON.stringify(agent)};${SENDER}${source}`;
  return {
    path,
    about: "the extension, which runs the hook",
    isOwn: true,
    apply(text) {
      if (text && !text.startsWith(MARK)) throw new Error(NOT_OURS);
      return script;
    },
    remove: (text) => (text?.startsWith(MARK) ? undefined : text),
  };
}
