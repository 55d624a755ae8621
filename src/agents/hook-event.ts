import * as v from "valibot";
import type { ToolRequest } from "../attention/kinds/permission.ts";
import { OvviError } from "../protocol/errors.ts";
import { oneLine, shorten } from "../protocol/text.ts";
import { callEntry, Input } from "./blocks.ts";
import type { AgentEvent, Hooks } from "./event.ts";
import { type Step, searchFile, searchSteps } from "./last-words.ts";

const SUMMARY_LENGTH = 500;
const DESCRIPTION_LENGTH = 300;

const text = v.fallback(v.string(), "");
const list = v.fallback(v.array(v.unknown()), []);

/** Claude Code and Codex give their hooks the same fields. The client adds `ovvi_cut`. */
const HookEvent = v.object({
  hook_event_name: v.string(),
  session_id: text,
  cwd: text,
  transcript_path: text,
  /** Only a subagent's events have this field. Their `session_id` is the parent's. */
  agent_id: text,
  /** The turn's id, as Claude Code and as Codex name it. */
  prompt_id: text,
  turn_id: text,
  source: text,
  prompt: text,
  last_assistant_message: text,
  error: text,
  message: text,
  notification_type: text,
  background_tasks: list,
  tool_name: text,
  tool_input: v.optional(v.unknown()),
  permission_suggestions: list,
  ovvi_cut: v.fallback(v.boolean(), false),
});
export type HookEvent = v.InferOutput<typeof HookEvent>;

/** An event without the fields that identify its agent. */
export type News = Omit<AgentEvent, "session" | "cwd" | "conversation">;
/** How a tool call is shown, where the adapter has something better than the input as JSON. */
export type Display = Partial<Omit<ToolRequest, "tool" | "tooLarge">>;

export function parseHookEvent(event: unknown): HookEvent {
  const read = v.safeParse(HookEvent, event);
  if (read.success) return read.output;
  throw new OvviError("bad_argument", "a hook's event is a JSON object with a hook_event_name");
}

/** The transcript's path is used only if it is that session's, so that no other kind of file is read. */
export function ownTranscript({ session_id: session, transcript_path: path }: HookEvent): string | undefined {
  return path.startsWith("/") && path.endsWith(`${session}.jsonl`) ? path : undefined;
}

export function eventOf(event: HookEvent, news: News | undefined): AgentEvent | undefined {
  const { session_id: session, cwd } = event;
  const conversation = ownTranscript(event) ?? session;
  // A subagent's event may name the subagent's own transcript.
  return (
    news && {
      session,
      cwd,
      conversation: event.agent_id && conversation === session ? undefined : conversation,
      ...news,
    }
  );
}

/** Reads the events that mean the same for Claude Code and Codex. */
export function commonNews(event: HookEvent, display: (event: HookEvent) => Display): News | undefined {
  const subagent = event.agent_id !== "";
  switch (event.hook_event_name) {
    case "PermissionRequest": {
      const permission = toolRequest(event, display);
      return { state: "needs_you", text: permission.summary, permission };
    }
    case "PostToolUse":
    case "PostToolUseFailure":
      return { state: "working", text: "", reminder: subagent };
  }
  if (subagent) return undefined;
  switch (event.hook_event_name) {
    case "SessionStart":
      // This event also comes after a compaction, in the middle of a turn.
      return { state: "idle", text: "", reminder: event.source === "compact" };
    case "UserPromptSubmit":
      return { state: "working", text: event.prompt };
    case "Interrupt":
      return { state: "idle", text: "" };
    case "Stop":
      return { state: "done", text: event.last_assistant_message };
    case "StopFailure":
      return { state: "failed", text: event.last_assistant_message || event.error };
    case "SessionEnd":
      return { state: "ended", text: "" };
    default:
      return undefined;
  }
}

function toolRequest(event: HookEvent, display: (event: HookEvent) => Display): ToolRequest {
  const { tool_name: tool, tool_input: input, ovvi_cut: tooLarge } = event;
  const shown = tooLarge ? {} : display(event);
  const subject = v.is(Input, input) ? callEntry("", tool, input).text : undefined;
  // A summary is cut at its end, which must not cost a path its file's name.
  const short = event.cwd && subject?.startsWith(`${event.cwd}/`) ? subject.slice(event.cwd.length + 1) : subject;
  const words = shown.summary ?? shown.command ?? `${tool} ${short ?? ""}`;
  const summary = shorten(oneLine(words.trim()), SUMMARY_LENGTH);
  if (tooLarge) return { tool, summary, tooLarge };
  const hasBody = (shown.command ?? shown.edits ?? shown.questions ?? shown.plan) !== undefined;
  return { tool, input: hasBody ? undefined : JSON.stringify(input ?? {}, null, 2), ...shown, summary };
}

/** Formats the input fields that the display leaves out, so that the person allows nothing unseen. */
export function unshownFields(fields: Record<string, unknown>): string | undefined {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined && value !== false);
  return given.length > 0 ? JSON.stringify(Object.fromEntries(given), null, 2) : undefined;
}

/** Takes the description from a command's other fields. A long one stays among them, where it scrolls. */
export function describedFields(fields: Record<string, unknown>): Pick<Display, "description" | "input"> {
  const { description, ...rest } = fields;
  if (typeof description !== "string" || description.length > DESCRIPTION_LENGTH)
    return { input: unshownFields(fields) };
  return { description: description.trim() || undefined, input: unshownFields(rest) };
}

/** Makes an adapter's `lastWords`. A subagent's event may name its parent's transcript, so it gets no words. */
export function transcriptWords(stepsOf: (record: unknown, event: HookEvent) => Step[]): Hooks["lastWords"] {
  return async (machine, given, signal) => {
    const event = parseHookEvent(given);
    const path = ownTranscript(event);
    if (!path || event.agent_id) return undefined;
    const steps = (records: unknown[]): Step[] => records.flatMap((record) => stepsOf(record, event));
    return (await searchFile(machine, path, (records) => searchSteps(steps(records)), signal))?.words;
  };
}

export function decisionLine(decision: object): string {
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: "PermissionRequest", decision } })}\n`;
}

export function denial(message: string): string {
  return decisionLine({ behavior: "deny", message: message.trim() || "The user denied this." });
}
