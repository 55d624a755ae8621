import { diffArrays } from "diff";
import * as v from "valibot";
import { ToolRequest } from "../../attention/kinds/permission.ts";
import { editFromHunks, newFile } from "../blocks.ts";
import { type Display, type HookEvent, unshownFields } from "../hook-event.ts";
import type { FileEdit } from "../model.ts";
import { alwaysOffers } from "./hook-suggestions.ts";

/** Past this many changed lines, an edit shows as all of the old text and then all of the new. */
const MAX_COMPARED = 500;

const Bash = v.looseObject({ command: v.string() });
const Edit = v.looseObject({ file_path: v.string(), old_string: v.string(), new_string: v.string() });
const Write = v.looseObject({ file_path: v.string(), content: v.string() });
const Questions = v.object({ questions: v.pipe(v.unwrap(ToolRequest.entries.questions), v.nonEmpty()) });
const Plan = v.looseObject({ plan: v.string() });

export function toolDisplay(event: HookEvent): Display {
  const always = alwaysOffers(event.permission_suggestions).map(({ label }) => ({ label }));
  return { ...inputDisplay(event), always: always.length > 0 ? always : undefined };
}

function inputDisplay({ tool_name: tool, tool_input: input }: HookEvent): Display {
  if (tool === "Bash" && v.is(Bash, input)) {
    // The description is the model's own account of the command, and changes nothing that runs.
    const { command, description: _, ...rest } = input;
    return { command, input: unshownFields(rest) };
  }
  if (tool === "Edit" && v.is(Edit, input)) {
    const { file_path, old_string, new_string, ...rest } = input;
    return { edits: [replacement(file_path, old_string, new_string)], input: unshownFields(rest) };
  }
  if (tool === "Write" && v.is(Write, input)) {
    const { file_path, content, ...rest } = input;
    return { edits: [newFile(file_path, content)], input: unshownFields(rest) };
  }
  if (tool === "AskUserQuestion" && v.is(Questions, input)) {
    const { questions } = v.parse(Questions, input);
    return { questions, summary: questions.map(({ question }) => question).join(" ") };
  }
  if (tool === "ExitPlanMode" && v.is(Plan, input)) {
    const { plan, planFilePath: _, ...rest } = input;
    return { plan, summary: `Plan: ${plan.trim().split("\n", 1)[0]?.replace(/^#+ /, "")}`, input: unshownFields(rest) };
  }
  return {};
}

/** The event does not say where in the file the text is, so the diff's lines count from 1. */
function replacement(path: string, before: string, after: string): FileEdit {
  const [old, fresh] = [before ? before.split("\n") : [], after ? after.split("\n") : []];
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_COMPARED }) ?? [
    { value: old, removed: true, added: false },
    { value: fresh, removed: false, added: true },
  ];
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
  return editFromHunks(path, lines.length > 0 ? [{ oldStart: 1, newStart: 1, lines }] : []);
}
