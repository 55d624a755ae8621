import { question } from "../../attention/kinds/question.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { Machine } from "../../machine/machine.ts";
import { isAgentName } from "../../protocol/agents.ts";
import { OvviError } from "../../protocol/errors.ts";
import { fullName } from "../naming.ts";
import { type Choice, choicesOf } from "./choices.ts";
import type { Messages } from "./messages.ts";
import type { KnownMessage, MessageRef } from "./outboxes.ts";
import { compareWith, type RecipientContext, recipientId, recipientOf } from "./recipient.ts";

type Question = PendingItem<"question">;

/** What a missed question has in place of a program's name, if no agent is known to have asked it. */
const NO_AGENT = "program";

/** A question whose caller stopped waiting. It has an item's shape, so that a window draws it in the item's place. */
export type MissedQuestion = Question & {
  /** Who can be given a late answer: the agent that asked, or else any on its machine. */
  missed: { recipients: Choice[] };
};

/** Keeps the questions that nobody answered in time on their machine, and sends a late answer as a message. */
export class MissedQuestions {
  constructor(
    private readonly messages: Messages,
    private readonly context: RecipientContext,
  ) {}

  all(): MissedQuestion[] {
    const all = this.messages.outboxes.all();
    const isAnswered = ({ id, machine }: MessageRef): boolean =>
      all.some((one) => one.answers === id && one.machine === machine);
    return all.flatMap((one) => (one.state === "missed" && !isAnswered(one) && this.view(one)) || []);
  }

  async keep(machine: Machine, { id, payload, agent: program, agentId, confined }: Question): Promise<void> {
    const agent = this.context.agents.find(agentId);
    const known = agent && !agent.confined && (await recipientOf(agent, this.context).catch(() => undefined));
    const to = known || { program: isAgentName(program ?? "") ? String(program) : NO_AGENT };
    const asked = { choices: payload.choices, free: payload.text, confined };
    await machine.messages.put({ id, state: "missed", message: { text: payload.question, to, asked } });
  }

  /** Sends the answer to `agent`, which must be one of the question's recipients. */
  async answer(ref: MessageRef, given: string, agent: string | undefined, limited?: boolean): Promise<void> {
    const item = this.all().find(({ id, machineId }) => id === ref.id && machineId === ref.machine);
    if (!item) throw new OvviError("bad_argument", "That question has been answered or dismissed.");
    const to = item.missed.recipients.find(({ id }) => id === (agent ?? item.agentId));
    if (!to) throw new OvviError("bad_argument", "Choose the agent that should get this answer.");
    const [meant, own] = [this.messages.outboxes.find(ref)?.to, this.context.agents.find(item.agentId)];
    if (meant && own && !meant.session && (await compareWith(meant, own, this.context)) !== "same")
      throw new OvviError("failed", "The agent that asked has quit, or has left that conversation.");
    await this.send(item, question.accept?.(item.payload, given) ?? given, to.id, limited);
  }

  async send({ id, payload }: Question, answer: string, agent: string, limited?: boolean): Promise<void> {
    const quote = payload.question.trim().replace(/^/gm, "> ");
    const text = `You asked:\n\n${quote}\n\nMy answer: ${answer}`;
    await this.messages.send({ id: crypto.randomUUID(), agent, text, limited, answers: id });
  }

  private view({ id, machine: machineId, text, to, asked, time }: KnownMessage): MissedQuestion | undefined {
    const machine = this.context.sessionIndex.sessionsOf(machineId)?.machine.name;
    if (!asked || machine === undefined) return undefined;
    const { choices, free, confined } = asked;
    const own = this.context.agents.find(recipientId(machineId, to));
    const agent = isAgentName(to.program) ? to.program : null;
    const unknown = `${agent ?? "A program"} on ${machine}${confined ? ", in a sandbox" : ""}`;
    const recipients = choicesOf(
      this.messages.agents().filter((one) => (own ? one.id === own.id : one.machine === machineId)),
    );
    return {
      id,
      kind: "question",
      payload: { question: text, choices, text: free },
      missed: { recipients },
      machineId,
      machine,
      session: own?.pane?.session ?? "",
      pane: own?.pane?.pane ?? "",
      agent,
      confined,
      agentId: own?.id,
      source: own ? fullName(own, this.context.agents.all()) : unknown,
      time: new Date(time).toISOString(),
      deadline: time,
      detached: false,
      request: { mailbox: confined ? "sandbox" : "rpc", id, command: "ask", json: false },
    };
  }
}
