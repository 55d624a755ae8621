import { stripVTControlCharacters } from "node:util";
import { type ContentBlock, joinedText } from "../blocks.ts";
import { imagesAmong } from "../images.ts";
import type { ChatEntry } from "../model.ts";

/** Matches what Claude Code adds in the user's name. A real prompt may begin with such a tag too. */
const ADDED = /^\s*<(system-reminder|task-notification|user-prompt-submit-hook|local-command-caveat|ide_\w+)>/;
const COMMAND = /^\s*<(command|local-command|bash)-\w+>/;
/** Claude Code adds the newlines outside the tags too. */
const PASTED = /\n{0,2}<pasted_content( id="\w+")>\n(.*?)\n<\/pasted_content\1>\n?/gs;
/** Claude Code escapes these in what a shell command has printed. */
const ESCAPES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** A record's own id, its parent's, and its place in the file. */
export interface RecordIds {
  id: string;
  parent: string;
  place: string;
}

/**
 * Returns what the person typed, or what their command printed. A shell's output joins the entry `parent`. In a record
 * that is known to be `fromPerson`, some text is theirs, whatever it begins with.
 */
export function typedEntries(
  blocks: readonly ContentBlock[],
  { id, parent, place }: RecordIds,
  fromPerson = false,
): ChatEntry[] {
  const isAdded = (block: ContentBlock): boolean => ADDED.test(block.text ?? "");
  const texts = blocks.filter((block) => block.text !== undefined);
  const own = fromPerson && texts.every(isAdded) ? texts.at(-1) : undefined;
  const text = joinedText(blocks.filter((block) => block === own || !isAdded(block)));
  if (!fromPerson && text.startsWith("[Request interrupted by user"))
    return [{ id, kind: "note", text: "Interrupted" }];
  if (COMMAND.test(text)) return commandEntries(text, id, parent);
  const attached = imagesAmong(blocks, place);
  const prompt = text.replace(PASTED, "\n$2\n").replace(/^\n|\n$/g, "");
  return prompt.trim() || attached.images ? [{ id, kind: "prompt", text: prompt, ...attached }] : [];
}

function commandEntries(text: string, id: string, parent: string): ChatEntry[] {
  const within = (...tags: string[]): string[] =>
    tags.flatMap((tag) => new RegExp(`<${tag}>(.*)</${tag}>`, "s").exec(text)?.[1] || []).map(stripVTControlCharacters);
  const [script] = within("bash-input");
  if (script)
    return [{ id, kind: "tool", tool: "Shell", text: script.split("\n", 1)[0], input: script, byPerson: true }];
  if (text.startsWith("<bash-std")) {
    const escaped = within("bash-stdout", "bash-stderr").join("\n");
    const output = escaped.replace(/&(lt|gt|amp);/g, (entity) => ESCAPES[entity] ?? entity);
    return [{ id: parent, kind: "tool", output, failed: false }];
  }
  const command = within("command-name", "command-args").join(" ");
  if (command) return [{ id, kind: "prompt", text: command }];
  const printed = within("local-command-stdout", "local-command-stderr").join("\n");
  return printed ? [{ id, kind: "output", text: printed }] : [];
}
