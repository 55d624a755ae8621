import * as v from "valibot";
import { OvviError } from "../../protocol/errors.ts";
import type { PendingKind } from "../kind.ts";

const MAX_MESSAGE_LENGTH = 20_000;

const Question = v.object({
  question: v.string(),
  header: v.optional(v.string()),
  options: v.array(
    v.object({ label: v.string(), description: v.optional(v.string()), preview: v.optional(v.string()) }),
  ),
  multiSelect: v.optional(v.boolean()),
});

const AskedEdit = v.object({
  path: v.string(),
  /** The hunks of a unified diff. */
  hunks: v.string(),
  /** Whether the hunks' line numbers are the file's. Any others mean nothing, and are not shown. */
  numbered: v.optional(v.boolean()),
  /** What the diff does not show about the file, such as that it is new. */
  note: v.optional(v.string()),
});
export type AskedEdit = v.InferOutput<typeof AskedEdit>;

/** A tool call to approve. Unless `tooLarge`, it has a `command`, `edits`, `questions`, a `plan` or an `input`. */
export const ToolRequest = v.object({
  tool: v.string(),
  /** One line, for a row or a notification. */
  summary: v.string(),
  command: v.optional(v.string()),
  /** The agent's own account of a command, or its reason for asking. */
  description: v.optional(v.string()),
  /** The last message that the agent wrote before the call, in the same turn. */
  said: v.optional(v.string()),
  edits: v.optional(v.array(AskedEdit)),
  questions: v.optional(v.array(Question)),
  /** The plan, in Markdown. */
  plan: v.optional(v.string()),
  /** The JSON of any other tool's whole input, or of the extra fields of a command or an edit. */
  input: v.optional(v.string()),
  /** The agent's own suggestions for not asking again, in words. */
  always: v.optional(v.array(v.object({ label: v.string() }))),
  /** The call cannot be shown whole, so it cannot be allowed from a window. */
  tooLarge: v.optional(v.boolean()),
});
export type ToolRequest = v.InferOutput<typeof ToolRequest>;

const Permission = v.object({
  ...ToolRequest.entries,
  title: v.string(),
  /** The folder where the call would run, with the home folder written as `~`. */
  folder: v.optional(v.string()),
  /** The agent's key, under which the comments on its plan are kept. */
  agent: v.string(),
  /** What tells this call from the agent's other calls. */
  call: v.string(),
  /** The agent's terminal shows no dialog while the permission waits here. */
  hidesDialog: v.optional(v.boolean()),
});

const words = v.pipe(v.string(), v.maxLength(MAX_MESSAGE_LENGTH));

const Decision = v.variant("behavior", [
  v.object({
    behavior: v.literal("allow"),
    /** The index of the `always` suggestion that the person also accepts. */
    always: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0))),
    /** The comments on a plan that is approved. */
    message: v.optional(v.string()),
    /** The answers, keyed by the question's text. */
    answers: v.optional(v.record(v.string(), words)),
  }),
  v.object({ behavior: v.literal("deny"), message: v.optional(v.string(), "") }),
]);
export type Decision = v.InferOutput<typeof Decision>;

/** Permission for an agent to use a tool. Dismissing it decides nothing, and leaves the choice to the terminal. */
export const permission: PendingKind<v.InferOutput<typeof Permission>, Decision> = {
  payload: Permission,
  answer: Decision,
  shared: true,
  describe: ({ title, summary }) => ({ title, body: summary }),
  refusals: { declined: "the person left it to the terminal", timeout: "it was not decided in a window" },
  accept({ tooLarge, always = [], questions = [] }, decision) {
    if (decision.behavior === "deny") return decision;
    const refuse = (why: string): OvviError => new OvviError("bad_argument", why);
    if (tooLarge) throw refuse("it is too large to show whole, so it can be allowed only in the agent's terminal");
    if (decision.always !== undefined && decision.always >= always.length)
      throw refuse("the agent suggested no such rule");
    const unanswered = questions.find(({ question }) => !decision.answers?.[question]?.trim());
    if (unanswered) throw refuse(`this question has no answer yet: ${unanswered.question}`);
    return decision;
  },
};
