import * as v from "valibot";
import type { Decision, ToolRequest } from "../../attention/kinds/permission.ts";
import { oneLine, shorten } from "../../protocol/text.ts";
import type { AgentEvent } from "../event.ts";
import { agentEventOf, type ExtensionEvent, parseExtensionEvent } from "../extension-event.ts";

const SUMMARY_LENGTH = 200;

const Words = v.fallback(v.array(v.string()), []);
const Option = v.object({ label: v.string(), description: v.optional(v.string()) });
const Questions = v.fallback(
  v.array(
    v.object({
      question: v.string(),
      header: v.optional(v.string()),
      options: v.array(Option),
      multiple: v.optional(v.boolean()),
    }),
  ),
  [],
);
/** The schema is strict, because a patch also has `files`, which can name moves that its diff does not show. */
const Edit = v.strictObject({ filepath: v.string(), diff: v.pipe(v.string(), v.includes("\n@@")) });

export { lastWords } from "./hook-words.ts";

export const title = "OpenCode";

export function read(given: unknown): AgentEvent | undefined {
  const parsed = parseExtensionEvent(given);
  const event = agentEventOf(parsed, parsed.session_id);
  if (!event || parsed.hook_event_name !== "PermissionRequest") return event;
  const request = toolRequest(parsed);
  const summary = shorten(oneLine(request.summary), SUMMARY_LENGTH);
  const permission = { ...(parsed.ovvi_cut ? { tool: request.tool, tooLarge: true } : request), summary };
  return { ...event, text: request.summary, permission };
}

/** Returns the method of OpenCode's client that the extension must call, and its arguments. */
export function decision(given: unknown, decided: Decision): string {
  const { tool_name, tool_input } = parseExtensionEvent(given);
  const reply = (body: object): string => JSON.stringify({ verb: "reply", body });
  if (tool_name !== "question") {
    if (decided.behavior === "deny") return reply({ reply: "reject", message: decided.message || undefined });
    return reply({ reply: decided.always === undefined ? "once" : "always" });
  }
  if (decided.behavior === "deny" && !decided.message) return JSON.stringify({ verb: "reject" });
  // Rejecting a question cannot carry a message, so the person's message is sent as each answer.
  const answerTo = (question: string): string | undefined =>
    decided.behavior === "deny" ? decided.message : decided.answers?.[question];
  return reply({ answers: v.parse(Questions, tool_input.questions).map(({ question }) => [answerTo(question)]) });
}

function toolRequest({ tool_name: tool, tool_input }: ExtensionEvent): ToolRequest {
  const questions = v
    .parse(Questions, tool_input.questions)
    .map(({ multiple, ...rest }) => ({ ...rest, multiSelect: multiple }));
  if (tool === "question" && questions[0]) return { tool, summary: questions[0].question, questions };
  const { patterns, always: rules, ...details } = tool_input;
  const lasting = v.parse(Words, rules).join(", ");
  const always = lasting ? [{ label: `${tool}: ${lasting}, until OpenCode restarts` }] : [];
  const summary = `${tool} ${v.parse(Words, patterns).join(", ")}`;
  const input = JSON.stringify({ ...details, patterns }, null, 2);
  const { command } = details;
  if (typeof command === "string") {
    // A command can also ask for something else, such as a folder outside the project.
    return tool === "bash" ? { tool, summary: command, command, always } : { tool, summary, command, input, always };
  }
  if (!v.is(Edit, details)) return { tool, summary, input, always };
  const hunks = details.diff.slice(details.diff.indexOf("\n@@") + 1);
  return { tool, summary, edits: [{ path: details.filepath, hunks, numbered: true }], always };
}
