import type { Machine } from "../../machine/machine.ts";
import { type ExtensionEvent, parseExtensionEvent } from "../extension-event.ts";
import { type Step, searchSteps } from "../last-words.ts";
import type { ChatEntry } from "../model.ts";
import { OpenCodeTranscript } from "./transcript.ts";

/** A subagent's call is in another session, so it is never found, and gets none of its parent's words. */
export async function lastWords(machine: Machine, given: unknown, signal: AbortSignal): Promise<string | undefined> {
  const event = parseExtensionEvent(given);
  const entries = new Map<string, ChatEntry>();
  for await (const page of new OpenCodeTranscript(machine, event.session_id).follow(signal)) {
    if (page.reset) entries.clear();
    for (const entry of page.entries) entries.set(entry.id, entry);
    const found = searchSteps([...entries.values()].flatMap((entry) => entrySteps(entry, event)));
    if (typeof found === "object") return found.words;
  }
  return undefined;
}

function entrySteps(entry: ChatEntry, { tool_name, tool_input }: ExtensionEvent): Step[] {
  const { id, kind, text = "", tool, input, failed } = entry;
  if (kind === "prompt") return [{ kind: "turn", own: true }];
  if (kind === "answer") return [{ kind: "words", text }];
  if (kind !== "tool" || failed !== undefined) return [];
  const { command, filepath, url } = tool_input;
  const isAsked = command
    ? input === command
    : tool_name === "question"
      ? tool === tool_name
      : text === (filepath ?? url);
  return [{ kind: "call", id, isAsked }];
}
