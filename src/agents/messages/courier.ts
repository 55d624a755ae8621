import type { Machine } from "../../machine/machine.ts";
import { isAtRest } from "../../protocol/agent-state.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { isUnderWay, type Recipient } from "../../protocol/message.ts";
import type { Sessions } from "../../session/sessions.ts";
import type { AgentView } from "../view.ts";
import type { Messages } from "./messages.ts";
import type { KnownMessage } from "./outboxes.ts";
import { compareWith, recipientId, recipientOf } from "./recipient.ts";
import { routeOf } from "./route.ts";
import { type TypingContext, typeMessage } from "./typing.ts";

/** All of these times are in milliseconds. */
export const COURIER_TIMES = {
  /** The pause between looks at an agent that has a message on its way. */
  look: 1000,
  /** How long an agent can be out of sight, and how long its channel has to report after the agent has ended. */
  grace: 3000,
  /** How long an idle agent has to take a message that it was handed. */
  taking: 45_000,
};

const QUIT = "The agent has quit, or has left that conversation.";
const NOT_TAKEN = "The agent has not taken it. A dialog may be open in its terminal, or it may be suspended.";

interface CourierContext extends TypingContext {
  messages: Messages;
  sessions: Sessions;
}

/** What the courier remembers of one recipient. Times are on the monotonic clock. */
interface Round {
  busy?: boolean;
  /** How the recipient and its messages stood at the last look, and since when they have. */
  stamp?: string;
  stampAt: number;
  lookedAt: number;
  missedAt?: number;
}

/** Does for one machine's messages what their agents cannot: it stores, queues, types and returns them. */
export class Courier {
  private readonly machine: Machine;
  private rounds = new Map<string, Round>();

  constructor(private readonly context: CourierContext) {
    this.machine = context.sessions.machine;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { outboxes, changes } = this.context.messages;
    while (!signal.aborted) {
      const changed = changes.next(signal, this.underWay().length > 0 ? COURIER_TIMES.look : undefined);
      await outboxes.forward(this.machine);
      if (!signal.aborted) this.look();
      await changed;
    }
  }

  underWay(): KnownMessage[] {
    return this.context.messages.outboxes.all().filter((one) => one.machine === this.machine.id && isUnderWay(one));
  }

  private look(): void {
    const all = this.underWay();
    const listed = all.filter(({ unsent, after }) => !unsent && !all.some(({ id }) => id === after));
    const queues = Map.groupBy(listed, ({ to }) => JSON.stringify([to.session ?? to.pane, to.process?.pid]));
    this.rounds = new Map([...this.rounds].filter(([key, { busy }]) => busy || queues.has(key)));
    for (const [key, queue] of queues) {
      const [{ to }] = queue as [KnownMessage];
      const agent = this.context.agents.find(recipientId(this.machine.id, to));
      const [round, now] = [this.rounds.get(key) ?? { stampAt: 0, lookedAt: 0 }, performance.now()];
      const stamp = JSON.stringify([agent?.id, agent?.state, queue.map(({ id, state }) => id + state)]);
      this.rounds.set(key, round);
      if (round.busy || (stamp === round.stamp && now - round.lookedAt < COURIER_TIMES.look * 0.9)) continue;
      Object.assign(round, { busy: true, lookedAt: now }, stamp !== round.stamp && { stamp, stampAt: now });
      this.serve(to, agent, queue, round)
        .catch((error: unknown) => this.noteFault(queue, error))
        .finally(() => {
          round.busy = false;
          if (!this.context.signal.aborted) this.look();
        });
    }
  }

  private noteFault(queue: readonly KnownMessage[], error: unknown): void {
    const next = queue.find(({ state }) => state !== "handed");
    if (next && codeOf(error) !== "closed") this.context.messages.outboxes.noteObstacle(next, messageOf(error));
  }

  private async serve(to: Recipient, agent: AgentView | undefined, queue: KnownMessage[], round: Round): Promise<void> {
    const orphan = queue.find(
      ({ after, state }) =>
        after &&
        state !== "handed" &&
        hasFailed(this.context.messages.outboxes.find({ machine: this.machine.id, id: after })),
    );
    if (orphan) {
      const why = "The command before it did not begin a new conversation.";
      await this.machine.messages.move({ id: orphan.id, from: ["waiting", "held"], state: "returned", why });
      return;
    }
    const presence = await this.presenceOf(to, agent, queue);
    round.missedAt = presence === "here" || presence === "unseen" ? undefined : (round.missedAt ?? performance.now());
    if (round.missedAt !== undefined) {
      const isOverdue = performance.now() - round.missedAt >= COURIER_TIMES.grace;
      for (const { id, state } of queue) {
        if (state === "handed" ? !isOverdue : presence === "missing" && !isOverdue) continue;
        const end = state === "handed" ? "unsure" : "returned";
        await this.machine.messages.move({ id, from: [state], state: end, why: QUIT });
      }
    } else if (agent && presence === "here") await this.advance(agent, queue, round);
  }

  /** A recipient is `missing` if it may only not have been found yet, and `unseen` if its process is known to run. */
  private async presenceOf(
    to: Recipient,
    agent: AgentView | undefined,
    queue: readonly KnownMessage[],
  ): Promise<"here" | "unseen" | "missing" | "gone"> {
    const { agents, sessions } = this.context;
    const [start] = to.process ? await this.machine.process.starts({ pids: [to.process.pid] }) : [];
    if (start === null || (start && to.process?.start && start !== to.process.start)) return "gone";
    if (to.session !== undefined) {
      const record = agents.hooked(recipientId(this.machine.id, to))?.record;
      if (!record) return "missing";
      return record.state === "ended" || record.process?.pid !== to.process?.pid ? "gone" : "here";
    }
    // With no window open, nothing else reads the multiplexer's panes.
    if (!agent || agent.state === "starting") await sessions.survey();
    if (!agent) return to.process ? "unseen" : "missing";
    if (agent.state === "ended") return "missing";
    const likeness = await compareWith(to, agent, this.context);
    if (likeness !== "same") return likeness === "away" ? "unseen" : "gone";
    // An agent that was starting gains a process, and then a conversation or the session that its hooks name.
    const now = await recipientOf(agent, this.context);
    if (!now.session && (to.process || !now.process) && (to.conversation || !now.conversation)) return "here";
    for (const { id } of queue) await this.machine.messages.readdress({ id, to: now });
    return "unseen";
  }

  private async advance(agent: AgentView, queue: readonly KnownMessage[], round: Round): Promise<void> {
    const { messages, agents } = this.context;
    const reach = messages.reachOf(agent);
    // A message that is held inside the agent goes along with the next prompt, so it holds up no other.
    const next = queue.find(({ state, why, by }) => state !== "handed" || !(why || (by === "queue" && reach.stalled)));
    if (!next) return;
    if (next.state === "handed") {
      if (!isAtRest(agent.state) || performance.now() - round.stampAt < COURIER_TIMES.taking) return;
      const why = "The agent has not been seen to take it. Look at its conversation before you send it again.";
      await this.machine.messages.move({ id: next.id, from: ["handed"], state: "unsure", why });
      return;
    }
    const [route, record] = [routeOf(next, reach), agents.hooked(agent.id)?.record];
    if ("held" in route) return;
    if (route.by === "extension") {
      const isLeft = performance.now() - round.stampAt >= COURIER_TIMES.look;
      return messages.outboxes.noteObstacle(next, isLeft ? NOT_TAKEN : undefined);
    }
    const isBusy = record !== undefined && !isAtRest(record.state) && !record.paused;
    let obstacle: string | undefined;
    // An agent that waits for a detached question is idle in its terminal, so only its hooks count here.
    if (!isBusy && route.by === "keys") obstacle = await typeMessage(next, agent, reach, this.context);
    else if (!isBusy && record) await reach.own?.feed?.(this.machine, record);
    messages.outboxes.noteObstacle(next, obstacle);
  }
}

function hasFailed(message: KnownMessage | undefined): boolean {
  return message?.state === "unsure" || (message?.state === "returned" && message.by !== "person");
}
