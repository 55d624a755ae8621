import { Home } from "../support/home.ts";
import { connectMcp } from "../support/mcp.ts";
import { configure } from "./config.ts";
import { runEverything } from "./runs.ts";

const VERBS = [
  ...["serve", "window", "install", "doctor", "setup", "inbox", "answer", "wait", "log", "mcp", "hook", "relay"],
  ...["uninstall", "completion", "device list", "device rename", "device revoke"],
  ...["add", "list", "rename", "remove", "retry"].map((word) => `machine ${word}`),
  ...["install", "uninstall", "status"].map((word) => `service ${word}`),
];

/** Each option of a usage line, with `=` if it takes a value. */
function flagsOf(usage: string) {
  return [...usage.matchAll(/(--[a-z-]+)( <)?/g)].map(([, flag, value]) => (value ? `${flag}=` : flag));
}

async function usagesOf(home: Home, names: string[], help: (words: string[]) => string[]) {
  const entries = names.map(async (name) => {
    const { code, stdout } = await home.ovvi(help(name.split(" ")));
    const usage = stdout.split("\n\n").find((part) => part.includes(`ovvi ${name}`));
    if (code !== 0 || !usage) throw new Error(`${name} has no usage: ${stdout}`);
    return [name, flagsOf(usage)];
  });
  return Object.fromEntries(await Promise.all(entries));
}

async function toolsOf(home: Home) {
  const { tools } = await (await connectMcp(home)).listTools();
  const describe = ({ properties = {}, required = [] }) => ({
    inputs: Object.entries(properties).flatMap(([name, { type, items, enum: values }]) =>
      (values ?? [items ? `${items.type}[]` : type]).map((accepted) => `${name}: ${accepted}`),
    ),
    required,
  });
  return Object.fromEntries(tools.map(({ name, inputSchema }) => [name, describe(inputSchema)]));
}

/** All that the binary under test offers to people and to their scripts, found by running it. */
export async function observeSurface() {
  await using home = new Home();
  const checkConfig = configure(home);
  const runs = await runEverything(home);
  const { commands } = (await home.ovvi(["help", "--json"])).json;
  const names = commands.map(({ name }) => name);
  return {
    commands: await usagesOf(home, names, (words) => ["help", ...words]),
    verbs: await usagesOf(home, VERBS, (words) => [...words, "--help"]),
    tools: await toolsOf(home),
    config: await checkConfig(),
    runs,
  };
}
