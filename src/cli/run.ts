import type { Options } from "../client/options.ts";
import { isStanding } from "../client/run.ts";
import { print, printError, STDOUT } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { REVISION, VERSION } from "../protocol/release.ts";
import { stampLine } from "../protocol/version.ts";
import { LOCAL_VERBS, type VerbName } from "./names.ts";
import type { Verb } from "./verb.ts";

const VERBS: Record<VerbName, () => Promise<Verb>> = {
  serve: async () => (await import("./serve.ts")).serve,
  window: async () => (await import("./window.ts")).window,
  machine: async () => (await import("./machine/verbs.ts")).machine,
  service: async () => (await import("./service/verbs.ts")).service,
  install: async () => (await import("./install/verb.ts")).install,
  "bundle-plugin": async () => (await import("./bundle.ts")).bundlePlugin,
  relay: async () => (await import("./relay.ts")).relay,
  "draw-card": async () => (await import("./draw-card.ts")).drawCard,
  doctor: async () => (await import("./doctor/verb.ts")).doctor,
  inbox: async () => (await import("./inbox.ts")).inbox,
  answer: async () => (await import("./answer.ts")).answer,
  wait: async () => (await import("./wait.ts")).wait,
  log: async () => (await import("./log.ts")).log,
  hook: async () => (await import("./hook.ts")).hook,
  setup: async () => (await import("./setup.ts")).setup,
  mcp: async () => (await import("./mcp/verb.ts")).mcp,
};

/** Prints its own errors, because the build gives the client a separate copy of their class. */
export function runLocalVerb(options: Options, env: Environment): Promise<number> {
  // The build holds the JIT back for the client's sake.
  Bun.unsafe.setJITPolicy(1);
  const run = isStanding(options) ? runStanding : runVerb;
  return run(options, env).catch((error: unknown) => {
    if (options.argv[0] !== "hook") return printError(error, options.argv);
    // An agent takes a hook's exit code and stdout as orders, so a refusal goes to stderr alone.
    printError(error, []);
    return 0;
  });
}

async function runStanding(options: Options, env: Environment): Promise<number> {
  return (await import("./standing.ts")).runStanding(options, env);
}

async function runVerb({ argv: [name, ...words], pane, timeout, detach }: Options, env: Environment): Promise<number> {
  if (name === "--version") print(STDOUT, `ovvi ${VERSION}\n${stampLine(REVISION)}\n`);
  else if (name === "--help" || name === "-h") print(STDOUT, await overview());
  else if (pane !== undefined || detach || (timeout !== undefined && name !== "wait"))
    throw new OvviError("usage", `${name} takes no --pane, --timeout or --detach`);
  else
    return (await VERBS[name as VerbName]()).run(
      timeout === undefined ? words : [`--timeout=${timeout}`, ...words],
      env,
    );
  return 0;
}

async function overview(): Promise<string> {
  const { COMMANDS } = await import("../commands/table.ts");
  const { commandList, SYNOPSIS } = await import("../commands/help.ts");
  return `ovvi lets a coding agent, in any terminal pane on any machine, reach its person.

usage: ${SYNOPSIS}

For agents, from a herdr pane or the desk:
${commandList(COMMANDS)}
For you, on the computer that you sit at:
${commandList(await Promise.all(LOCAL_VERBS.map((name) => VERBS[name]())))}
\`ovvi <name> --help\` tells more; for an agent's command, the listener answers. \`ovvi --version\` gives the version.
`;
}
