import type { ReachableAgent } from "../../agents/messages/views.ts";
import { fullName } from "../../agents/naming.ts";
import type { Services } from "../../commands/context.ts";
import type { Conversation } from "../../machine/conversations.ts";
import type { Machine } from "../../machine/machine.ts";
import { byUrgency, GAP_WORDS } from "../../protocol/agent-state.ts";
import { messageOf, OvviError } from "../../protocol/errors.ts";
import { MAX_SEARCH_LENGTH } from "../../protocol/limits.ts";
import { brief } from "../../protocol/text.ts";
import type { ControlApi, ListedAgent } from "./contract.ts";

const DELIVERY_MS = 2000;
const ENDED_LISTED = 100;
const SEARCH_MS = 300_000;

export function agentsApi(
  { agents, messages, coverage, ended, sessionIndex }: Services,
  machines: () => Machine[],
): ControlApi["agents"] {
  return {
    async list() {
      await coverage.survey();
      const names = new Map(machines().map(({ id, name }) => [id, name]));
      const gaps = [...names].flatMap(([id, name]) => {
        const gap = coverage.gapOf(id);
        return gap ? `${name} ${GAP_WORDS[gap]}` : [];
      });
      const listed = messages.agents().toSorted(byUrgency);
      return {
        gaps,
        agents: listed.map(({ id, program, machine, folder, state, since, text, pane, items, ...agent }) => ({
          id,
          program,
          machine: names.get(machine) ?? machine,
          folder,
          repository: agent.repository ?? null,
          branch: agent.branch ?? null,
          title: agent.title ?? null,
          state,
          since: since === undefined ? null : new Date(since).toISOString(),
          text,
          background: agent.background ?? 0,
          pane: pane?.pane ?? null,
          waiting: items,
          channel: agent.channel.kind,
        })),
      };
    },
    async ended({ find }, signal) {
      if (find !== undefined && (!find.trim() || find.length > MAX_SEARCH_LENGTH))
        throw new OvviError("bad_argument", `--find needs words, of at most ${MAX_SEARCH_LENGTH} characters in all`);
      await coverage.survey();
      const [found, gaps]: [ListedAgent[], string[]] = [[], []];
      async function read(machine: Machine): Promise<void> {
        const deadline = AbortSignal.timeout(SEARCH_MS);
        if (!sessionIndex.sessionsOf(machine.id)) throw new Error("it is not connected");
        const stop = AbortSignal.any([deadline, signal ?? deadline]);
        for await (const one of ended.list(machine, { find, limit: ENDED_LISTED + 1 }, stop))
          if (!one.runs) found.push(listedEnded(one, machine));
        if (deadline.aborted) throw new Error("it did not finish in time");
      }
      await Promise.all(
        machines().map((one) => read(one).catch((error: unknown) => gaps.push(`${one.name}: ${messageOf(error)}`))),
      );
      found.sort((a, b) => Date.parse(b.since ?? "") - Date.parse(a.since ?? ""));
      return { agents: found.slice(0, ENDED_LISTED), gaps, more: found.length > ENDED_LISTED };
    },
    async names({ ids }) {
      const named = await Promise.all(ids.map((id) => agents.named(id)));
      return Object.fromEntries(
        named.flatMap((agent, at) => (agent ? [[ids[at], fullName(agent, agents.all())]] : [])),
      );
    },
    async send({ agent: start, text }) {
      const named = (): ReachableAgent[] =>
        messages.agents().filter(({ id }) => start && id.startsWith(start.toLowerCase()));
      if (named().length === 0) await coverage.survey();
      const [agent, another] = named();
      const refuse = (fault: string): OvviError => new OvviError("bad_argument", `${fault}; see \`ovvi agents\``);
      if (!agent) throw refuse(`no running agent's id begins with "${brief(start, 40)}"`);
      if (another) throw refuse(`${start} begins the ids of several agents`);
      const sent = await messages.send({ id: crypto.randomUUID(), agent: agent.id, text });
      for await (const _ of messages.changes.follow(AbortSignal.timeout(DELIVERY_MS)))
        if (["delivered", "returned", "unsure"].includes(messages.outboxes.find(sent)?.state ?? "")) break;
      // A message that is delivered to an agent which then quits has no view. Nor has one that a window took back.
      const last = messages.outboxes.find(sent)?.state === "delivered" ? "delivered" : "returned";
      const { state = last, why } = messages.view(sent) ?? {};
      return { id: sent.id, state, why };
    },
  };
}

function listedEnded(
  { id, program, folder, repository, branch, title, time, text }: Conversation,
  { name }: Machine,
): ListedAgent {
  return {
    ...{
      id,
      program,
      machine: name,
      folder,
      repository: repository ?? null,
      branch: branch ?? null,
      title: title ?? null,
    },
    ...{
      state: "ended",
      since: new Date(time).toISOString(),
      text,
      background: 0,
      pane: null,
      waiting: [],
      channel: "none",
    },
  };
}
