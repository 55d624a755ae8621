import { Changes } from "../../async/changes.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import {
  type FileState,
  isCommand,
  isUnderWay,
  MAX_MESSAGE_LENGTH,
  MAX_MESSAGES,
  MAX_MESSAGES_PER_AGENT,
  startsAnew,
} from "../../protocol/message.ts";
import { printable } from "../../protocol/text.ts";
import type { UnsentMessages } from "../../store/messages.ts";
import { terminalAgentId } from "../identity.ts";
import type { AgentView } from "../view.ts";
import { type KnownMessage, type MessageRef, Outboxes } from "./outboxes.ts";
import { type RecipientContext, recipientId, recipientOf, successorOf } from "./recipient.ts";
import { type Reach, reachOf, whyRefused, whyTyped } from "./route.ts";
import { type MessageView, messageView, type ReachableAgent } from "./views.ts";

const OUT_OF_HAND: FileState[] = ["waiting", "held", "unsure", "returned"];

export interface Sending {
  /** The sender chooses the id, so that it can safely try again when it has had no reply. */
  id: string;
  agent: string;
  text: string;
  /** The sender is a device of the scope `answer`. */
  limited?: boolean;
  /** The id of the missed question that the message answers. */
  answers?: string;
}

/** The one way in which the person's words reach an agent that has not asked for them. */
export class Messages {
  /** Fires when a message, an agent or a channel may have changed. */
  readonly changes = new Changes();
  readonly outboxes: Outboxes;
  private views?: { agents: ReachableAgent[]; strays: MessageView[] };

  constructor(
    records: UnsentMessages,
    private readonly context: RecipientContext,
    signal: AbortSignal,
  ) {
    this.outboxes = new Outboxes(records);
    for (const source of [this.outboxes, context.agents]) {
      source.changes.listen(() => {
        this.views = undefined;
        this.changes.announce();
      }, signal);
    }
  }

  /** Returns every agent, with its channel and its messages. */
  agents(): ReachableAgent[] {
    this.views ??= this.describe();
    return this.views.agents;
  }

  /** Returns the undelivered messages whose agent has gone. */
  strays(): MessageView[] {
    this.views ??= this.describe();
    return this.views.strays;
  }

  view({ machine, id }: MessageRef): MessageView | undefined {
    const all = [...this.agents().flatMap(({ messages }) => messages), ...this.strays()];
    return all.find((one) => one.id === id && one.machine === machine);
  }

  reachOf(agent: AgentView): Reach {
    return reachOf(agent, this.context.agents.hooked(agent.id)?.record, this.outboxes);
  }

  /** Returns once the message is stored. If it throws, this call has sent nothing. */
  async send({ id, agent: agentId, text: given, limited, answers }: Sending): Promise<MessageRef> {
    const earlier = (): KnownMessage | undefined => this.outboxes.all().find((one) => one.id === id);
    const agent = this.context.agents.find(agentId);
    const known = earlier();
    if (known) return known;
    if (!agent || agent.state === "ended")
      throw new OvviError("failed", "The agent has quit, or its machine is not connected, so nothing was sent.");
    const [text, reach] = [checkedText(given), this.reachOf(agent)];
    if (limited && isCommand(text))
      throw new OvviError("declined", "A message that begins with / or ! is a command, which this device cannot give.");
    const refusal = whyRefused(text, reach);
    if (refusal) throw new OvviError("failed", refusal);
    const after = this.clearAhead(agent);
    const to = await (after ? successorOf : recipientOf)(agent, this.context);
    const ref = { machine: agent.machine, id };
    if (earlier()) return ref;
    this.checkRoom(agent);
    this.outboxes.add(ref, { text, to, limited, after, answers, typed: whyTyped(text, reach) ? true : undefined });
    void this.context.agents.markSeen(agent.id);
    return ref;
  }

  /** Stops a message from being delivered, and returns its whole text. The message stays until it is discarded. */
  async takeBack(ref: MessageRef): Promise<string> {
    const { id, text, unsent } = this.known(ref);
    if (unsent && !unsent.tried) {
      this.outboxes.dropUnsent(id);
      return text;
    }
    const { messages } = this.machineOf(ref);
    const note = { by: "person", why: "You took it back." } as const;
    if (!(await messages.move({ id, from: OUT_OF_HAND, state: "returned", ...note }))) {
      if (!unsent?.fault || (await messages.text({ id })) !== null) throw tooLate();
      this.outboxes.dropUnsent(id);
      return text;
    }
    return (await messages.text({ id })) ?? text;
  }

  /** Removes a message that has been taken back, or that no longer waits. */
  async discard(ref: MessageRef): Promise<void> {
    await this.machineOf(ref).messages.move({ id: ref.id, from: ["returned", "unsure", "missed"], state: "gone" });
  }

  async text(ref: MessageRef): Promise<string> {
    const { id, text, unsent } = this.known(ref);
    return unsent ? text : ((await this.machineOf(ref).messages.text({ id })) ?? text);
  }

  private known(ref: MessageRef): KnownMessage {
    const message = this.outboxes.find(ref);
    if (message) return message;
    throw new OvviError("bad_argument", "That message has been delivered or taken back.");
  }

  private machineOf(ref: MessageRef): Machine {
    const machine = this.context.sessionIndex.sessionsOf(ref.machine)?.machine;
    if (machine) return machine;
    throw new OvviError("failed", "The message may be on its machine, which is not connected.");
  }

  /** Returns the id of a command that is about to end the agent's conversation. */
  private clearAhead({ id, machine }: AgentView): string | undefined {
    const ahead = this.outboxes
      .all()
      .filter((one) => one.machine === machine && isUnderWay(one) && startsAnew(one.text));
    return ahead.findLast((one) => this.shownWith(one)?.id === id)?.id;
  }

  private checkRoom({ id, machine }: AgentView): void {
    const open = this.outboxes
      .all()
      .filter((one) => one.machine === machine && one.state !== "delivered" && !one.asked);
    const own = open.filter((one) => isUnderWay(one) && recipientId(machine, one.to) === id);
    if (own.length >= MAX_MESSAGES_PER_AGENT)
      throw new OvviError("rate_limited", `${MAX_MESSAGES_PER_AGENT} messages wait for this agent already.`);
    if (open.length >= MAX_MESSAGES)
      throw new OvviError("rate_limited", `Its machine has ${MAX_MESSAGES} undelivered messages. Discard some first.`);
  }

  private describe(): { agents: ReachableAgent[]; strays: MessageView[] } {
    const { agents, sessionIndex } = this.context;
    const isConnected = ({ machine }: KnownMessage): boolean => sessionIndex.sessionsOf(machine) !== undefined;
    const all = this.outboxes.all().filter(({ asked }) => !asked);
    const byAgent = Map.groupBy(all, (message) => this.shownWith(message));
    return {
      agents: agents.all().map((agent) => {
        const [reach, queue] = [this.reachOf(agent), byAgent.get(agent) ?? []];
        const messages = queue.map((message) => messageView(message, isConnected(message), { agent, reach, queue }));
        return { ...agent, channel: reach.channel, messages };
      }),
      strays: (byAgent.get(undefined) ?? []).flatMap((message) =>
        message.state === "delivered" ? [] : messageView(message, isConnected(message)),
      ),
    };
  }

  /** A message that has come back is shown with whoever has its agent's pane now, where the person was writing. */
  private shownWith({ machine, to, state }: KnownMessage): AgentView | undefined {
    const { agents } = this.context;
    const hasComeBack = to.pane && (state === "returned" || state === "unsure");
    const successor = hasComeBack && to.pane ? terminalAgentId(machine, to.pane, to.program) : undefined;
    return agents.find(recipientId(machine, to)) ?? agents.find(successor);
  }
}

/** Control characters are spelt out, because an escape could end a paste, and the rest would be read as keys. */
function checkedText(given: string): string {
  const text = printable(given.replace(/\r\n?/g, "\n")).toWellFormed();
  if (text.trim() === "") throw new OvviError("bad_argument", "The message is empty.");
  if (text.length > MAX_MESSAGE_LENGTH)
    throw new OvviError("bad_argument", "A message has at most 100,000 characters.");
  return text;
}

function tooLate(): OvviError {
  return new OvviError("bad_argument", "It is too late to take that back: the agent has it.");
}
