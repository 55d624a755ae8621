import * as v from "valibot";
import { holdsImage } from "./images.ts";
import type { ChatEntry, FileEdit } from "./model.ts";

/** The input fields that best describe a tool call, in order of preference. */
const SUBJECTS = ["command", "pattern", "file_path", "path", "url", "query", "description"];

export const Input = v.record(v.string(), v.unknown());

/** A message's content, as blocks. Each agent's own reader handles types other than `text`, `thinking` and `image`. */
export const Content = v.union([
  v.pipe(
    v.string(),
    v.transform((text): ContentBlock[] => [{ type: "text", text }]),
  ),
  v.array(v.looseObject({ type: v.string(), text: v.optional(v.string()), thinking: v.optional(v.string()) })),
]);

export interface ContentBlock {
  type: string;
  text?: string;
  thinking?: string;
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  /** Each line begins with `+`, `-` or a space. */
  lines: string[];
}

/** An image is named in the text only if its bytes are missing, so that it cannot be shown. */
export function joinedText(blocks: readonly ContentBlock[]): string {
  return blocks
    .flatMap((block) => (block.type === "image" && !holdsImage(block) ? "[image]" : (block.text ?? [])))
    .join("\n");
}

/** Returns no entry for a block without text, such as thinking that the provider withholds. */
export function spokenEntries({ type, text, thinking }: ContentBlock, id: string): ChatEntry[] {
  if (type === "text" && text?.trim()) return [{ id, kind: "answer", text }];
  return type === "thinking" && thinking?.trim() ? [{ id, kind: "thinking", text: thinking }] : [];
}

export function callEntry(id: string, tool: string, input: Record<string, unknown>): ChatEntry {
  const subject = SUBJECTS.map((field) => input[field]).find((value) => typeof value === "string");
  const text = subject?.trim().replace(/\n.*/s, " …");
  // Other tools have a `command` field too, but there it is only a part of the input.
  const script = tool.toLowerCase() === "bash" && typeof input.command === "string" ? input.command : undefined;
  return { id, kind: "tool", tool, text, input: script ?? JSON.stringify(input, null, 2) };
}

export function editFromHunks(path: string, hunks: readonly Hunk[]): FileEdit {
  const written = hunks.map(({ oldStart, newStart, lines }) => {
    const count = (sign: string): number => lines.filter((line) => line[0] === " " || line[0] === sign).length;
    return `@@ -${oldStart},${count("-")} +${newStart},${count("+")} @@\n${lines.join("\n")}\n`;
  });
  return { path, hunks: written.join("") };
}

/** `diff` is the unified diff of one file, with whatever heads it. */
export function editFromDiff(path: string, diff: string): FileEdit {
  return { path, hunks: /^@@ .*/ms.exec(diff)?.[0].replace(/\n*$/, "\n") ?? "" };
}

export function newFile(path: string, content: string): FileEdit {
  return editFromHunks(path, content ? [{ oldStart: 0, newStart: 1, lines: signed("+", content) }] : []);
}

export function deletedFile(path: string, content: string): FileEdit {
  return editFromHunks(path, content ? [{ oldStart: 1, newStart: 0, lines: signed("-", content) }] : []);
}

function signed(sign: string, content: string): string[] {
  const lines = content.replace(/\n$/, "").split("\n");
  return lines.map((line) => sign + line);
}
