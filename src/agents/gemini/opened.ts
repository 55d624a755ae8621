import type { Conversation } from "../../machine/conversations.ts";
import type { Machine } from "../../machine/machine.ts";
import type { RunningProgram } from "../agent.ts";
import { lookUp } from "../look-up.ts";

const TAIL_BYTES = 16 * 1024;
const RESUMES = /^(--resume\b|-[a-z]*r)/;
/** A Gemini that starts gives the folder's latest conversation a summary, and does not open it for that. */
const ONLY_SUMMARISED = /\{"\$set":\{"lastUpdated":"([^"]+)"\}\}\n\{"\$set":\{"summary".*$/;

/** Gemini writes to a conversation as it opens it. One that was started to resume may not have come that far. */
export async function neverOpened(
  machine: Machine,
  { source, time }: Conversation,
  { argv, started }: RunningProgram,
): Promise<boolean> {
  if (argv.some((word) => RESUMES.test(word))) return false;
  const { lines } = await lookUp(machine, ["tail", "-c", String(TAIL_BYTES), source]);
  const [, lastUsed] = ONLY_SUMMARISED.exec(lines.join("\n")) ?? [];
  return (lastUsed ? Date.parse(lastUsed) : time) < started;
}
