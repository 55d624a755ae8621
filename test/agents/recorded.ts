import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../src/agents/agent.ts";
import type { ChatEntry } from "../../src/agents/model.ts";
import { localMachine } from "../../src/machine/local/index.ts";
import type { Home } from "../support/home.ts";

export function fixture(name: string) {
  return readFileSync(join(import.meta.dir, "fixtures", name), "utf8");
}

export function machineAt(home: Home) {
  return localMachine({ env: home.env, listener: "test", executable: "", warn() {} });
}

/** The first page of a conversation, with each tool's result joined to its call. */
export async function firstPage(agent: Agent, home: Home, conversation: string) {
  const stop = new AbortController();
  home.defer(() => stop.abort());
  const pages = agent.transcript(machineAt(home), conversation).follow(stop.signal);
  const joined = new Map<string, ChatEntry>();
  for (const entry of (await pages[Symbol.asyncIterator]().next()).value.entries)
    joined.set(entry.id, { ...joined.get(entry.id), ...entry });
  return [...joined.values()];
}

export function outline(entries: ChatEntry[]) {
  return entries.map(
    ({ kind, tool, text, failed, rewound }) =>
      `${rewound ? "rewound " : ""}${tool ?? kind}${failed ? " failed" : ""}: ${text}`,
  );
}

/** The names of the recorded screens on which the agent asks something. */
export function askingScreens(agent: Agent) {
  const screens = JSON.parse(fixture(`${agent.name}-screens.json`));
  return Object.keys(screens).filter((name) => agent.asks(screens[name]));
}
