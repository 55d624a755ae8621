import { diffArrays } from "diff";
import * as v from "valibot";
import type { AskedEdit } from "../../attention/kinds/permission.ts";
import { editFromHunks, type Hunk } from "../blocks.ts";
import type { HookEvent } from "../hook-event.ts";
import { MAX_FILE_BYTES, type Rewrite, wholeFile } from "../placed-edit.ts";

/** Past this many changed lines, an edit shows as all of the old text and then all of the new. */
const MAX_COMPARED = 500;

const replacing = { old_string: v.string(), new_string: v.string(), replace_all: v.optional(v.boolean()) };
const Replacement = v.strictObject(replacing);
type Replacement = v.InferOutput<typeof Replacement>;
const Edit = v.looseObject({ file_path: v.string(), ...replacing });
const MultiEdit = v.looseObject({ file_path: v.string(), edits: v.array(Replacement) });
const Write = v.looseObject({ file_path: v.string(), content: v.string() });

interface FileChange {
  edit: AskedEdit;
  rewrite: Rewrite;
  /** The input's fields that the edit does not show. */
  rest: Record<string, unknown>;
}

/** Returns undefined for a call that is not an edit. */
export function fileChange({ tool_name: tool, tool_input: input }: HookEvent): FileChange | undefined {
  if (tool === "Write" && v.is(Write, input)) {
    const { file_path, content, ...rest } = input;
    return { edit: wholeFile(file_path, content), rewrite: content, rest };
  }
  if (tool === "Edit" && v.is(Edit, input)) {
    const { file_path, old_string, new_string, ...rest } = input;
    if (old_string === "") return { edit: wholeFile(file_path, new_string), rewrite: new_string, rest };
    return { ...replacements(file_path, [input]), rest };
  }
  if (tool !== "MultiEdit" || !v.is(MultiEdit, input)) return undefined;
  const { file_path, edits, ...rest } = input;
  const everywhere = edits.flatMap(({ old_string, replace_all }) => (replace_all ? old_string : []));
  return {
    ...replacements(file_path, edits),
    rest: everywhere.length > 0 ? { replace_all: everywhere, ...rest } : rest,
  };
}

function replacements(path: string, all: Replacement[]): Omit<FileChange, "rest"> {
  return {
    edit: editFromHunks(path, all.flatMap(unplacedHunk)),
    rewrite: (before) => all.reduce<string | undefined>((text, one) => text && replaced(text, one), before),
  };
}

function replaced(text: string, { old_string, new_string, replace_all }: Replacement): string | undefined {
  const count = old_string === "" ? 0 : text.split(old_string).length - 1;
  if (count === 0 || (count > 1 && !replace_all) || count * new_string.length > MAX_FILE_BYTES) return undefined;
  // When Claude Code deletes text that ends a line, it deletes the line break too.
  const takesBreak = new_string === "" && !old_string.endsWith("\n") && text.includes(`${old_string}\n`);
  return text.split(takesBreak ? `${old_string}\n` : old_string).join(new_string);
}

function unplacedHunk({ old_string, new_string }: Replacement): Hunk[] {
  const [old, fresh] = [old_string ? old_string.split("\n") : [], new_string ? new_string.split("\n") : []];
  const parts = diffArrays(old, fresh, { maxEditLength: MAX_COMPARED }) ?? [
    { value: old, removed: true, added: false },
    { value: fresh, removed: false, added: true },
  ];
  const lines = parts.flatMap(({ value, added, removed }) =>
    value.map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
  return lines.length > 0 ? [{ oldStart: 1, newStart: 1, lines }] : [];
}
