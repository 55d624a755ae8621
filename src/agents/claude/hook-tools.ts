import * as v from "valibot";
import { ToolRequest } from "../../attention/kinds/permission.ts";
import { type Display, describedFields, type HookEvent, unshownFields } from "../hook-event.ts";
import { fileChange } from "./hook-edits.ts";
import { alwaysOffers } from "./hook-suggestions.ts";

const Bash = v.looseObject({ command: v.string() });
const Questions = v.object({ questions: v.pipe(v.unwrap(ToolRequest.entries.questions), v.nonEmpty()) });
const Plan = v.looseObject({ plan: v.string() });

export function toolDisplay(event: HookEvent): Display {
  const always = alwaysOffers(event.permission_suggestions).map(({ label }) => ({ label }));
  return { ...inputDisplay(event), always: always.length > 0 ? always : undefined };
}

function inputDisplay(event: HookEvent): Display {
  const { tool_name: tool, tool_input: input } = event;
  if (tool === "Bash" && v.is(Bash, input)) {
    const { command, ...rest } = input;
    return { command, ...describedFields(rest) };
  }
  const change = fileChange(event);
  if (change) return { edits: [change.edit], input: unshownFields(change.rest) };
  if (tool === "AskUserQuestion" && v.is(Questions, input)) {
    const { questions } = v.parse(Questions, input);
    return { questions, summary: questions.map(({ question }) => question).join(" ") };
  }
  if (tool === "ExitPlanMode" && v.is(Plan, input)) {
    const { plan, planFilePath: _, ...rest } = input;
    return {
      plan,
      summary: `Plan: ${plan
        .trim()
        .split("\n", 1)[0]
        ?.replace(/^(#+ )?(Plan: )?/i, "")}`,
      input: unshownFields(rest),
    };
  }
  return {};
}
