import type { Agents } from "../agents/registry.ts";
import { loadAgent } from "../agents/table.ts";
import type { Conversation, ConversationQuery } from "../machine/conversations.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_CONVERSATIONS } from "../protocol/limits.ts";
import { brief } from "../protocol/text.ts";
import type { Target } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { ChatRecord } from "../store/chats.ts";
import { findStranger } from "./strangers.ts";

const LOOKUP_MS = 20_000;
const MAX_RUNNING = 400;

export interface PastConversation extends Conversation {
  /** The id of the agent that has the conversation open, if ovvi knows one. */
  agent?: string;
}

/** The conversations in the agents' own transcripts, of which ovvi keeps no copy. */
export class EndedConversations {
  /** The conversation that each launch was told to resume, which its agent takes a moment to open. */
  private readonly resumed = new WeakMap<ChatRecord, string>();

  constructor(private readonly context: { agents: Agents; sessionIndex: SessionIndex }) {}

  /** Yields at most `limit` conversations, the newest first. Those of the listed agents are left out, unless `running` is set. */
  async *list(
    machine: Machine,
    query: ConversationQuery & { running?: boolean },
    signal: AbortSignal,
  ): AsyncGenerator<Conversation> {
    // One more than a list shows tells that there are older ones.
    let room = Math.min(query.limit, MAX_CONVERSATIONS + 1);
    for await (const one of this.read(machine, { find: query.find, limit: room + MAX_RUNNING }, signal)) {
      if (one.agent && !query.running) continue;
      yield one;
      if (--room <= 0) return;
    }
  }

  /** `id` can be a unique start of the conversation's id. */
  async find(machine: Machine, program: string, id: string): Promise<PastConversation> {
    const signal = AbortSignal.timeout(LOOKUP_MS);
    // With no window open, the panes may not have been read.
    await this.context.sessionIndex.sessionsOf(machine.id)?.survey();
    const found = id ? await Array.fromAsync(this.read(machine, { only: { program, id }, limit: 2 }, signal)) : [];
    const [one, another] = found;
    const named = JSON.stringify(brief(id, 100));
    if (signal.aborted) throw new OvviError("failed", `${machine.name} did not answer in time`);
    if (!one) throw new OvviError("bad_argument", `${program} has no conversation ${named} on ${machine.name}`);
    if (another) throw new OvviError("bad_argument", `${named} begins the ids of several conversations`);
    return one;
  }

  /** Two programs that write one conversation would each lose the other's turns. */
  async toResume(machine: Machine, program: string, id: string): Promise<Conversation> {
    const found = await this.find(machine, program, id);
    if (found.runs) throw new OvviError("busy", `that conversation still runs on ${machine.name}`);
    const agent = await loadAgent(program);
    if (!agent?.leavesNoLock) return found;
    const pid = await findStranger(machine, agent, found, await this.knownProcesses(machine));
    if (!pid) return found;
    const doubt = `${program} runs on ${machine.name} as process ${pid}, and may have that conversation open`;
    throw new OvviError("busy", `${doubt}; quit it first. Its hooks, from \`ovvi setup ${program}\`, would tell`);
  }

  noteResumed(target: Target, id: string): void {
    const chat = this.context.agents.chats.of(target);
    if (chat) this.resumed.set(chat, id);
  }

  private async *read(
    machine: Machine,
    query: ConversationQuery,
    signal: AbortSignal,
  ): AsyncGenerator<PastConversation> {
    const running = this.running(machine);
    let room = query.limit;
    for await (const one of machine.conversations.list(query, signal)) {
      // A path holds the id, and some agents are known by its start alone.
      const isItsName = (name = ""): boolean => name !== "" && (name.includes(one.id) || one.id.startsWith(name));
      const agent = (await running).find(({ names }) => names.some(isItsName))?.id;
      yield { ...one, agent, runs: one.runs || agent !== undefined };
      // A machine is not trusted to keep to the limit that it was given.
      if (--room <= 0) return;
    }
  }

  /** Returns the processes of the agents that are known to have another conversation, or none yet. */
  private async knownProcesses(machine: Machine): Promise<number[]> {
    const { agents, sessionIndex } = this.context;
    const pids = (await this.running(machine)).map(async ({ id, names }) => {
      const [hooked, pane] = [agents.hooked(id)?.record.process, agents.find(id)?.pane];
      if (hooked) return hooked.pid;
      const target = pane && sessionIndex.find(pane);
      if (!target || !(names.some(Boolean) || agents.chats.of(target)?.pin)) return [];
      return (await target.session.controls?.foreground(target.pane.id))?.processes.map(({ pid }) => pid) ?? [];
    });
    return (await Promise.all(pids)).flat();
  }

  /** Returns each agent of the machine, with the ids and paths by which its conversation is known. */
  private running(machine: Machine): Promise<{ id: string; names: (string | undefined)[] }[]> {
    const { agents, sessionIndex } = this.context;
    const live = agents.all().filter((agent) => agent.machine === machine.id && agent.state !== "ended");
    return Promise.all(
      live.map(async ({ id, pane }) => {
        const record = agents.hooked(id)?.record;
        if (record) return { id, names: [record.session, record.conversation] };
        const target = pane && sessionIndex.find(pane);
        const found = target && (await agents.conversation(target).catch(() => undefined));
        const chat = target && agents.chats.of(target);
        return { id, names: [found ?? (chat && this.resumed.get(chat))] };
      }),
    );
  }
}
