import { pause } from "../../async/abort.ts";
import { logName } from "../../protocol/agent-log.ts";
import { isCommand, type Recipient, startsAnew } from "../../protocol/message.ts";
import type { Target } from "../../session/asker.ts";
import type { Keyboards } from "../keyboards.ts";
import type { ChatEntry } from "../model.ts";
import type { OwnChannel } from "../own-channel.ts";
import type { AgentView } from "../view.ts";
import { latestEntries } from "../watch.ts";
import type { KnownMessage, Outboxes } from "./outboxes.ts";
import { compareWith, type RecipientContext } from "./recipient.ts";
import type { Reach } from "./route.ts";

const LOOK_MS = 200;
/** OpenCode empties its box only once it has made a session, which takes many seconds on a busy machine. */
const TAKING_MS = 20_000;
const LEAVING_MS = 2000;
const DISTURBED =
  "Its terminal was used while this was typed, so ovvi did not press Enter. The text may be in the agent's own box.";
const ELSEWHERE =
  "Its terminal may show another conversation, so ovvi types nothing there. This follows once you go on with this one.";

export interface TypingContext extends RecipientContext {
  keyboards: Keyboards;
  messages: { outboxes: Outboxes };
  signal: AbortSignal;
}

/** Types a message if its agent is idle with an empty box. Returns any obstacle that the person must remove. */
export async function typeMessage(
  message: KnownMessage,
  agent: AgentView,
  { own }: Reach,
  context: TypingContext,
): Promise<string | undefined> {
  const { agents, sessionIndex, keyboards } = context;
  const { id, to, state, why } = message;
  const target = agent.pane && sessionIndex.find(agent.pane);
  if (!target || (!to.session && !to.process)) return undefined;
  const { machine } = target.session;
  const text = await machine.messages.text({ id });
  if (text === null) return undefined;
  const changed = own?.typingChanges?.(text);
  if (changed) return `${why ?? ""} ${changed}`.trim();

  if ((await keyboards.showsConversation(target, agent.id)) === false) return ELSEWHERE;

  let before: string | undefined;
  const outcome = await keyboards.type(target, text, {
    isMeant: (now) => isInForeground(now, message, agent, context),
    async prepare() {
      before = lastPrompt(await latestEntries(target, agents));
    },
    claim: () => machine.messages.move({ id, from: [state], state: "handed", by: "keys" }),
  });
  if (typeof outcome === "object") return outcome.obstacle;
  const doubt = outcome === "pasted" ? DISTURBED : await doubtOf(target, message, before, context);
  if (!doubt && startsAnew(text)) await seeOff(agent, to, own, context);
  await machine.messages.move({ id, from: ["handed"], state: doubt ? "unsure" : "delivered", why: doubt });
  return undefined;
}

/** Waits until a conversation that a command has left is known to have ended, so that nothing more goes to it. */
async function seeOff(
  agent: AgentView,
  to: Recipient,
  own: OwnChannel | undefined,
  context: TypingContext,
): Promise<void> {
  const { agents, sessionIndex, signal } = context;
  const [record, machine] = [agents.hooked(agent.id)?.record, sessionIndex.sessionsOf(agent.machine)?.machine];
  if (record && machine && own?.leavesSilently) {
    const { program, session, cwd, conversation } = record;
    const event = { hook_event_name: "SessionEnd", session_id: session, cwd, transcript_path: conversation };
    const log = { mailbox: "rpc", name: logName(program, session) } as const;
    await machine.agents.append({ log, line: { id: crypto.randomUUID(), turns: true, program, event } });
  }
  const lasts = async (): Promise<boolean> =>
    record ? agents.find(agent.id) !== undefined : (await compareWith(to, agent, context)) === "same";
  for (const end = Date.now() + LEAVING_MS; Date.now() < end && (await lasts()) && (await pause(LOOK_MS, signal)); );
}

/** If the agent has been suspended or replaced, the keys would go to a shell, which would run them. */
async function isInForeground(
  target: Target,
  { to }: KnownMessage,
  agent: AgentView,
  { agents, keyboards }: TypingContext,
): Promise<boolean> {
  const hooked = agents.hookedIn(target);
  const { session, conversation } = hooked?.record ?? {};
  // The first hook of an agent that has just started can come between the paste and its Enter.
  const isSame = to.session
    ? ((await keyboards.showsConversation(target, agent.id)) ?? hooked?.id === agent.id)
    : !hooked || `${session} ${conversation}`.includes(to.conversation ?? "");
  if (agents.programIn(target) !== to.program || !isSame) return false;
  const { group, processes = [] } = (await target.session.controls?.foreground(target.pane.id)) ?? {};
  if (processes.some(({ pid }) => pid === to.process?.pid) || (group && group === to.process?.pid)) return true;
  // A wrapper can hide the agent's process, but a chat knows the group in which it began.
  return !target.pane.agent && group !== undefined && agents.chats.of(target)?.process === group;
}

/** Waits for a sign that the agent has taken the prompt, and says what is wrong if none comes. */
async function doubtOf(
  target: Target,
  message: KnownMessage,
  before: string | undefined,
  { agents, keyboards, messages, signal }: TypingContext,
): Promise<string | undefined> {
  let isInBox = false;
  for (const end = Date.now() + TAKING_MS; Date.now() < end && (await pause(LOOK_MS, signal)); ) {
    if (messages.outboxes.find(message)?.state === "delivered") return undefined;
    const entries = await latestEntries(target, agents);
    if (lastPrompt(entries) !== before) return undefined;
    isInBox = await keyboards.hasText(target, message.to.program);
    // A command may leave no record, and nothing can tell more of an agent whose conversation ovvi cannot read.
    if (!isInBox && (isCommand(message.text) || entries.length === 0)) return undefined;
  }
  if (signal.aborted) return "The link was cut as this was typed. Look at the conversation before you send it again.";
  return isInBox
    ? "It was typed, and still stands in the agent's own input box."
    : "It was typed, but is not in the conversation.";
}

function lastPrompt(entries: readonly ChatEntry[]): string | undefined {
  return entries.findLast(({ kind }) => kind === "prompt")?.id;
}
