import { agentHeadline, agentNotification, isAttended } from "../agents/announce.ts";
import type { AgentEvent, Hooks } from "../agents/event.ts";
import { nextState } from "../agents/next-state.ts";
import { adapterNamed } from "../agents/table.ts";
import type { Decision, ToolRequest } from "../attention/kinds/permission.ts";
import { senderOf } from "../attention/notification.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { ownPaneOf } from "../session/asker.ts";
import type { AgentRecord } from "../store/agents.ts";
import { flag, option, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import type { CommandContext } from "./context.ts";

const [MAX_TEXT, MAX_NAME] = [2000, 4096];
/** Events are dated by their files, over a link whose delay varies. An event this far behind the last is stale. */
const JITTER_MS = 100;

export const agentEvent = defineCommand({
  name: "agent-event",
  summary: "Take an event of an agent's hook, from standard input, for `ovvi hook`",
  details: "It prints what the hook should, which is nothing unless the person has decided a permission.",
  unlisted: true,
  args: {
    agent: textArgument("The agent whose event it is"),
    pid: option(textArgument("The agent's process")),
    decide: flag("Wait for the person's decision on a permission"),
  },
  async run(context): Promise<{ output: string }> {
    const { args, input, request, roster } = context;
    const hooks = await adapterNamed(args.agent)?.hook?.();
    if (!hooks) throw new OvviError("bad_argument", `${shorten(args.agent, 80)} has no hooks that this listener knows`);
    if (!input || "fault" in input) throw new OvviError("bad_argument", "the request came without its event");
    const json = new TextDecoder().decode(input.bytes);
    const event = hooks.read(json);
    const agent = event && recordEvent(context, args, hooks, event);
    const title = agent && agentHeadline(agent);
    if (!agent || !title) return { output: "" };

    context.stepAside();
    const due = !agent.told && !agent.seen && !(event.reminder && agent.state !== "needs_you");
    const attended = due && (await isAttended(agent, context.view.windows, context.sessionIndex));
    // The next event may have come meanwhile.
    const current = roster.get(agent.key);
    if (current?.since === agent.since && attended) roster.markSeen(agent.key);
    const tell =
      due && !attended && (current ? current.since === agent.since && !current.told : agent.state !== "needs_you");
    if (tell && current) roster.put({ ...current, told: true });

    if (args.decide && event.permission && hooks.decision && current?.calls.includes(callId(event, request.id))) {
      const decision = await decide(context, agent, event.permission, { title, call: callId(event, request.id), tell });
      return { output: hooks.decision(json, decision) };
    }
    if (tell)
      await context.notifier.send({ ...agentNotification(agent, title), late: request.late, request: request.id });
    return { output: "" };
  },
  text: ({ output }) => output,
  routine: ({ output }) => output === "",
});

function callId({ call }: AgentEvent, request: string): string {
  return call ?? request;
}

/** Applies the event to the roster and returns the entry, or undefined if the agent has gone or the event is stale. */
function recordEvent(
  { asker: caller, request, roster }: CommandContext,
  { agent: program, pid }: { agent: string; pid?: string },
  { title }: Hooks,
  event: AgentEvent,
): AgentRecord | undefined {
  const [session, cwd] = [shorten(event.session, MAX_NAME), shorten(event.cwd, MAX_NAME)];
  const asker = { ...caller, agent: program, cwd };
  const machine = asker.machine.id;
  const key = JSON.stringify([machine, asker.confined, program, session]);
  const before = roster.get(key);
  const time = Date.parse(request.time);
  if (before && time < before.updated - JITTER_MS) return undefined;
  const { state } = event;
  if (state === "gone") return void roster.remove(key);
  const call = event.permission && callId(event, request.id);
  // A sandbox can number its processes in its own way.
  const process = Number(pid) > 1 && !asker.confined ? { pid: Math.trunc(Number(pid)) } : undefined;
  const agent: AgentRecord = {
    ...before,
    ...nextState(before, { ...event, state, call, text: shorten(event.text, MAX_TEXT) }, time),
    key,
    machine,
    program,
    title,
    session,
    cwd,
    conversation: event.conversation ? shorten(event.conversation, MAX_NAME) : before?.conversation,
    sender: senderOf(asker),
    at: ownPaneOf(asker),
    process: process?.pid === before?.process?.pid ? before?.process : process,
    updated: Math.max(time, before?.updated ?? 0),
  };
  roster.put(agent);
  return agent;
}

async function decide(
  { askPerson, roster }: CommandContext,
  { key, cwd, program }: AgentRecord,
  request: ToolRequest,
  { title, call, tell }: { title: string; call: string; tell: boolean },
): Promise<Decision> {
  const options = { quiet: !tell, asker: { cwd, agent: program }, key };
  const decision = await askPerson("permission", { ...request, title, agent: key, call }, options);
  const agent = roster.get(key);
  if (agent) roster.put({ ...agent, ...nextState(agent, { state: "working", text: "", ranTool: call }, Date.now()) });
  return decision;
}
