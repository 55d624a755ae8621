import { type Choice, choicesOf } from "../agents/messages/choices.ts";
import type { Messages } from "../agents/messages/messages.ts";
import { compareWith, type RecipientContext } from "../agents/messages/recipient.ts";
import type { Agents } from "../agents/registry.ts";
import type { AgentView } from "../agents/view.ts";
import { scopeMachine, scopePath } from "../comments/scope.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Opener } from "../store/reviews.ts";

const OPENER_QUIT = "The agent that opened this card has quit.";

export interface DeliveryContext extends RecipientContext {
  messages: Messages;
}

/** Who can be sent a card's comments. `usual` is chosen unless the person picks another. */
export interface Recipients {
  choices: Choice[];
  usual?: string;
}

/** Stands in for the opener of a card that the person opened for an agent. With no agent, that one has quit. */
export function openerFor(agent: AgentView | undefined, scope: string, agents: Agents): Opener {
  const { id = "", program = "", source = "", confined = false, folder = scopePath(scope) } = agent ?? {};
  const recipient = { id, to: { program, folder, session: agents.hooked(id)?.record.session } };
  const place = { machineId: scopeMachine(scope), machine: "", session: DESK, pane: DESK };
  return { ...place, agent: program, confined, source, cwd: folder, recipient };
}

/** Offers the agent that opened the card, and then those that work in its folder, the nearest first. */
export function recipientsOf(scope: string, opener: Opener | undefined, context: DeliveryContext): Recipients {
  const [machine, subject] = [scopeMachine(scope), scopePath(scope).replace(/^file:\/\//, "")];
  const own = context.agents.find(opener?.recipient?.id);
  // A web page is in no folder.
  const isNear = (folder: string): boolean =>
    !subject.startsWith("/") ||
    subject.startsWith(`${folder}/`) ||
    (subject.endsWith("/") && folder.startsWith(subject));
  const all = context.messages.agents().filter((agent) => agent.machine === machine);
  const near = all.filter(({ id, folder }) => id !== own?.id && folder && isNear(folder));
  near.sort((a, b) => b.folder.length - a.folder.length);
  const choices = choicesOf([...all.filter(({ id }) => id === own?.id), ...near]);
  const [first] = choices;
  // An agent's card sends comments to that agent alone, unless the person says otherwise. It may have quit, or be unknown.
  const isUsual = opener?.recipient
    ? first?.id === own?.id && !opener.recipient.unsure
    : choices.length === 1 && !opener?.agent && !opener?.confined;
  return { choices, usual: isUsual ? first?.id : undefined };
}

/** Returns the agent that gets comments which nobody waits for, or the reason that none can. */
export async function chooseRecipient(
  { scope, to, opener }: { scope: string; to?: string; opener?: Opener },
  context: DeliveryContext,
): Promise<AgentView | { why: string }> {
  const { choices, usual } = recipientsOf(scope, opener, context);
  const agent = context.agents.find(to ?? usual);
  if (!agent && to === undefined && choices.length === 0) {
    const own = context.messages.agents().find(({ id }) => id === opener?.recipient?.id);
    return { why: own?.channel.advice ?? (opener?.recipient ? OPENER_QUIT : "No agent works in this folder.") };
  }
  if (!agent || !choices.some(({ id }) => id === agent.id))
    throw new OvviError("bad_argument", `${to ? "That agent has quit. " : ""}Choose the agent that should get this.`);
  const meant = agent.id === usual ? opener?.recipient?.to : undefined;
  return meant && !meant.session && (await compareWith(meant, agent, context)) !== "same"
    ? { why: OPENER_QUIT }
    : agent;
}
