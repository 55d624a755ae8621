import { appendFileSync, mkdirSync } from "node:fs";
import { hostname } from "node:os";
import { agentIdOf, agentKey } from "../../src/agents/identity.ts";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";
import { logName } from "../../src/protocol/agent-log.ts";
import { cardsApi } from "../../src/server/api/cards.ts";
import { watchWorld } from "../../src/server/api/world.ts";
import type { InProcess } from "./in-process.ts";
import { until } from "./wait.ts";

/** A process that stands for an agent's own, for as long as the home lasts. */
export function standIn(home: InProcess) {
  const child = Bun.spawn(["sleep", "600"]);
  home.defer(() => child.kill());
  return child.pid;
}

/** Starts an agent with hooks in that folder. Unless it is given a `pid` or a `ring`, it has no process or no pane. */
export async function worker(
  home: InProcess,
  session_id: string,
  cwd: string,
  { confined = false, ...more }: { confined?: boolean; pid?: number; ring?: object } = {},
) {
  const folder = home.at(`.cache/ovvi/${confined ? "sandbox" : "agents"}`);
  const id = agentIdOf(agentKey("local", confined, "claude", session_id));
  function hook(hook_event_name: string) {
    const event = { hook_event_name, session_id, cwd, prompt: "Go on" };
    const line = { id: crypto.randomUUID(), program: "claude", event, time: Date.now(), host: hostname(), ...more };
    mkdirSync(folder, { recursive: true });
    appendFileSync(`${folder}/${logName("claude", session_id)}.events`, `${JSON.stringify(line)}\n`);
  }
  hook("SessionStart");
  await until(() => home.services.agents.find(id), `the agent ${session_id}`);
  const env = { OVVI_CALLER: session_id };
  return {
    id,
    env,
    hook,
    call: (...words: string[]) => home.call(words, { cwd, env, ...(confined && { mailboxes: ["sandbox"] }) }),
    async quit() {
      hook("SessionEnd");
      await until(() => !home.services.agents.find(id), "the agent to quit");
    },
  };
}

/** What a window of the running listener is told, and its calls about cards. */
export function windowOn(home: InProcess) {
  const { services, store, machine: local } = home;
  const remotes = { keepers: () => [], changes: { listen() {} } };
  const context = { ...services, store, local, remotes, origin: loopbackOrigin(1) };
  const stop = new AbortController();
  home.defer(() => stop.abort());
  home.listener.stopping.addEventListener("abort", () => stop.abort());
  const snapshots = [];
  void (async () => {
    for await (const snapshot of watchWorld(context, "build", stop.signal)) snapshots.push(snapshot);
  })();
  const panes = () =>
    snapshots.at(-1).sessions.flatMap(({ spaces }) => spaces.flatMap(({ tabs }) => tabs.flatMap((tab) => tab.panes)));
  return {
    context,
    snapshots,
    cards: cardsApi(context).cards,
    pane: (id: string) => panes().find((pane) => pane.id === id),
    /** Waits until the window has the card on the screens of exactly these agents. */
    owned: (id: string, ...agents: string[]) =>
      until(
        () => panes().find((pane) => pane.id === id && Bun.deepEquals(pane.agentIds ?? [], agents.toSorted())),
        `${id} to belong to [${agents}]`,
      ),
  };
}
