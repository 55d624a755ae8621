import * as v from "valibot";
import { RingSchema } from "../machine/slot.ts";
import { type Ask, asksAfter, logName, MAX_AGENT_TEXT } from "../protocol/agent-log.ts";
import type { AgentState } from "../protocol/agent-state.ts";
import { shorten } from "../protocol/text.ts";
import { AgentFacts } from "../store/agents.ts";
import type { AgentEvent, Hooks } from "./event.ts";
import { contextSizeIn } from "./usage.ts";

const MAX_NAME = 4096;
/** No agent has this many dialogs open, or calls running that it asked about. */
const MAX_ASKS = 100;
const TOGETHER_MS = 500;

const name = v.pipe(v.string(), v.maxLength(200));
const names = v.optional(v.pipe(v.array(name), v.maxLength(MAX_ASKS)));
const flag = v.optional(v.boolean());

/** A line of an agent's log. docs/protocol.md describes each field. */
const Line = v.object({
  id: name,
  time: v.number(),
  asks: v.optional(name),
  ran: names,
  sub: flag,
  turns: flag,
  settles: names,
  allowed: flag,
  program: v.optional(v.string()),
  event: v.optional(v.unknown()),
  ring: v.optional(RingSchema),
  pid: v.fallback(v.optional(v.unwrap(AgentFacts.entries.process).entries.pid), undefined),
  start: v.optional(name),
  headless: flag,
  polled: v.optional(
    v.object({
      state: v.picklist(["idle", "working", "failed", "needs_you"]),
      text: v.optional(v.string()),
      after: name,
    }),
  ),
  seen: v.optional(name),
  restores: v.optional(AgentFacts),
});
type Line = v.InferOutput<typeof Line>;

/** Something that an agent has done or waits for. `id` is its line's, and so the same for every listener. */
export interface Happening {
  id: string;
  state: AgentState;
  text: string;
  since: number;
  /** The person was told of it before its log was lost. */
  told?: boolean;
}

/** What a log's lines come to. It depends on those lines alone, so every listener reaches the same. */
export interface Progress {
  facts: Pick<
    AgentFacts,
    "program" | "session" | "cwd" | "conversation" | "ring" | "process" | "headless" | "firstPrompt" | "contextSize"
  >;
  turn: Happening & Pick<AgentFacts, "background" | "paused">;
  asks: (Ask & Happening)[];
  /** A dialog of which no permission told. Unless `lasts`, the next result of a tool shows that it has closed. */
  dialog?: Happening & { lasts: boolean };
  /** The ids of the latest permissions, open or not. */
  asked: string[];
  ended: boolean;
  /** The id of the latest turn that the person has seen. */
  seen?: string;
  /** The id and time of the latest line that a hook wrote. */
  last: { id: string; time: number };
}

export type HooksTable = ReadonlyMap<string, Hooks>;

/** Returns what the agent waits for now, or else how its turn stands. */
export function currentOf({ asks, dialog, turn }: Progress): Happening[] {
  const open = [...asks.filter(({ allowed }) => !allowed), ...(dialog ? [dialog] : [])];
  return open.length > 0 ? open : [turn];
}

/** Applies one line of the log `log`. A line that makes no sense, or is another agent's, changes nothing. */
export function progressAfter(
  before: Progress | undefined,
  raw: unknown,
  log: string,
  table: HooksTable,
): Progress | undefined {
  const parsed = v.safeParse(Line, raw);
  if (!parsed.success) return before;
  const line = parsed.output;
  const { restores, program = "" } = line;
  if (restores) return before ?? (isOwn(restores, log, table) ? restored(line, restores) : undefined);
  if (line.event === undefined) return before && afterListener(before, line);
  const event = tryRead(table.get(program), line.event);
  return event && isOwn({ program, session: event.session }, log, table) ? afterHook(before, line, event) : before;
}

function isOwn({ program, session }: { program: string; session: string }, log: string, table: HooksTable): boolean {
  return table.has(program) && session.length <= MAX_NAME && logName(program, session) === log;
}

function tryRead(hooks: Hooks | undefined, event: unknown): AgentEvent | undefined {
  try {
    return hooks?.read(event);
  } catch {
    return undefined;
  }
}

function afterHook(before: Progress | undefined, line: Line, event: AgentEvent): Progress {
  const { id, time, pid, start, ring, headless, ran, sub } = line;
  const { state, reminder, background, paused } = event;
  const happening = { id, state, text: shorten(event.text, MAX_AGENT_TEXT), since: time };
  const isPrompt = state === "working" && line.turns && !paused && !event.woken;
  const facts = {
    program: line.program ?? "",
    session: event.session,
    // A subagent may work in a folder of its own.
    cwd: (sub && before?.facts.cwd) || shorten(event.cwd, MAX_NAME),
    conversation: event.conversation ? shorten(event.conversation, MAX_NAME) : before?.facts.conversation,
    firstPrompt: before?.facts.firstPrompt ?? ((isPrompt && happening.text) || undefined),
    contextSize: (!sub && contextSizeIn(line.event)) || before?.facts.contextSize,
    process: pid === undefined ? undefined : { pid, start },
    ring,
    headless,
  };
  const working = { ...happening, state: "working", text: "" } as const;
  const first: Progress["turn"] = state === "needs_you" || state === "ended" ? working : happening;
  const next: Progress = { asked: [], asks: [], ended: false, turn: first, ...before, facts, last: { id, time } };
  next.asks = withAsks(next.asks, line, happening);
  if (line.asks !== undefined) next.asked = [...next.asked, id].slice(-MAX_ASKS);
  if (state === "ended") return { ...next, ended: true, asks: [], dialog: undefined };
  if (event.dialog === "closes") return { ...next, dialog: undefined };
  if (reminder) return next;

  if (state === "needs_you") {
    // One dialog causes several events, and the permission among them has the best text. The dialogs of one step open together.
    const isRepeat =
      event.dialog === "opens"
        ? next.dialog?.lasts && time - next.dialog.since < TOGETHER_MS
        : currentOf(next)[0]?.state === "needs_you";
    if (line.asks !== undefined && !next.dialog?.lasts) next.dialog = undefined;
    else if (line.asks === undefined && !isRepeat) next.dialog = { ...happening, lasts: event.dialog === "opens" };
  } else if (ran ? !next.dialog?.lasts : !paused && !event.woken) {
    next.dialog = undefined;
    if (!ran) next.asks = [];
  }
  if (sub) return next;
  const goesOn = (state === "needs_you" || ran) && next.turn.state === "working" && !next.turn.paused;
  // A dialog does not say that a turn runs, but a permission does.
  if (goesOn || (state === "needs_you" && line.asks === undefined && before)) return { ...next, ended: false };
  return { ...next, ended: false, turn: state === "needs_you" ? working : { ...happening, background, paused } };
}

/** Applies a decision, a poll's finding, or the person's look. */
function afterListener(before: Progress, line: Line): Progress {
  const { id, time, polled, seen = before.seen } = line;
  const next = { ...before, seen, asks: withAsks(before.asks, line) };
  // A hook's event that came while the listener polled is newer than what it found.
  if (!polled || polled.after !== before.last.id) return next;
  const [{ turn, dialog }, text] = [before, shorten(polled.text ?? "", MAX_AGENT_TEXT)];
  if (polled.state === "needs_you")
    return { ...next, dialog: { id, state: polled.state, since: time, lasts: true, ...dialog, text } };
  // The task that held back the turn's end has gone without waking the agent.
  if (turn.paused && polled.state === "idle")
    return { ...next, dialog: undefined, turn: { id, state: "done", text: turn.text, since: time } };
  const stays = turn.state === polled.state || (polled.state === "idle" && turn.state !== "working");
  return { ...next, dialog: undefined, turn: stays ? turn : { id, state: polled.state, text, since: time } };
}

function withAsks(before: Progress["asks"], line: Line, happening?: Happening): Progress["asks"] {
  return asksAfter(before, line)
    .slice(-MAX_ASKS)
    .flatMap((ask) => {
      const known = before.find(({ id }) => id === ask.id) ?? happening;
      return known ? { ...known, ...ask } : [];
    });
}

function restored(
  { id, time }: Line,
  { state, text, since, seen, background, paused, ...facts }: AgentFacts,
): Progress {
  const happening = { id, state, text: shorten(text, MAX_AGENT_TEXT), since, told: true };
  const waits = state === "needs_you";
  return {
    facts: { ...facts, cwd: shorten(facts.cwd, MAX_NAME), ring: v.parse(v.optional(RingSchema), facts.ring) },
    turn: waits ? { id, state: "working", text: "", since } : { ...happening, background, paused },
    dialog: waits ? { ...happening, lasts: false } : undefined,
    asks: [],
    asked: [],
    ended: state === "ended",
    seen: seen ? id : undefined,
    last: { id, time },
  };
}
