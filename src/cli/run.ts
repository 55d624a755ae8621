import { isStanding, namesInput, type Options } from "../client/options.ts";
import { runClient } from "../client/run.ts";
import { print, printError, STDOUT } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { REVISION, VERSION } from "../protocol/release.ts";
import { hasFlag } from "../protocol/request.ts";
import { LOCAL_VERBS, type VerbName } from "../protocol/verbs.ts";
import { stampLine } from "../protocol/version.ts";
import { defineVerb, type Verb } from "./verb.ts";

const VERBS: Record<VerbName, () => Promise<Verb>> = {
  serve: async () => (await import("./serve.ts")).serve,
  window: async () => (await import("./window.ts")).window,
  device: async () => (await import("./device.ts")).device,
  machine: async () => (await import("./machine/verbs.ts")).machine,
  service: async () => (await import("./service/verbs.ts")).service,
  install: async () => (await import("./install/verb.ts")).install,
  uninstall: async () => (await import("./install/uninstall.ts")).uninstall,
  "bundle-plugin": async () => (await import("./bundle.ts")).bundlePlugin,
  relay: async () => (await import("./relay.ts")).relay,
  "draw-card": async () => (await import("./draw-card.ts")).drawCard,
  doctor: async () => (await import("./doctor/verb.ts")).doctor,
  agents: async () => (await import("./agents.ts")).agents,
  send: async () => (await import("./send.ts")).send,
  outbox: async () => (await import("./outbox.ts")).outbox,
  inbox: async () => (await import("./inbox.ts")).inbox,
  answer: async () => (await import("./answer.ts")).answer,
  wait: async () => (await import("./wait.ts")).wait,
  log: async () => (await import("./log.ts")).log,
  hook: async () => (await import("./hook.ts")).hook,
  setup: async () => (await import("./setup.ts")).setup,
  "setup-step": async () => (await import("./setup-step.ts")).setupStep,
  conversations: async () => (await import("./conversations.ts")).conversations,
  completion: async () => completion,
  mcp: async () => (await import("./mcp.ts")).mcp,
};

const completion = defineVerb({
  name: "completion",
  summary: "Print a script that has a shell complete ovvi's commands and options",
  args: { shell: { type: "positional", valueHint: "bash|zsh|fish", description: "The shell that will read it" } },
  async run({ shell = "" }) {
    const { COMMANDS } = await import("../commands/table.ts");
    const { completionScript } = await import("./completion.ts");
    const commands = COMMANDS.filter(({ unlisted }) => !unlisted).map(({ name, usage }) => ({
      name,
      usage: `${usage} [--json]`,
    }));
    const verbs = (await localVerbs()).flatMap((verb) => verb.members ?? verb);
    print(STDOUT, completionScript(shell, [...commands, ...verbs]));
    return 0;
  },
});

function localVerbs(): Promise<Verb[]> {
  return Promise.all(LOCAL_VERBS.map((name) => VERBS[name]()));
}

/** Prints help or an unknown-command error when no listener serves the caller. Otherwise it returns undefined. */
export async function answerAlone(options: Options, env: Environment): Promise<number | undefined> {
  const [first, named] = options.argv;
  if (first === "help" && named === undefined) return runLocalVerb({ json: false, argv: ["--help"] }, env);
  try {
    const help = (await import("./own-help.ts")).ownHelp(options);
    if (first !== "help" && !hasFlag(options.argv, "--help")) return undefined;
    print(STDOUT, help);
    return 0;
  } catch (error) {
    return printError(error, []);
  }
}

/** Prints its own errors, because the build gives the client a separate copy of their class. */
export function runLocalVerb(options: Options, env: Environment): Promise<number> {
  // The build delays the JIT to speed up the client, so a local verb turns it back on.
  Bun.unsafe.setJITPolicy(1);
  const run = namesInput(options) ? runOnInput : isStanding(options) ? runStanding : runVerb;
  return run(options, env).catch((error: unknown) => {
    if (options.argv[0] !== "hook") return printError(error, options.argv);
    // An agent takes a hook's exit code and stdout as orders, so a refusal goes to stderr alone.
    printError(error, []);
    return 0;
  });
}

async function runOnInput(options: Options, env: Environment): Promise<number> {
  const { runOnSavedInput } = await import("./saved-input.ts");
  return runOnSavedInput(isStanding(options) ? runStanding : runClient, options, env);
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
${commandList(await localVerbs())}
\`ovvi <name> --help\` tells more. \`ovvi --version\` gives the version.
`;
}
