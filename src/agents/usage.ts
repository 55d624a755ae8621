import * as v from "valibot";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import { parseLines } from "../protocol/agent-log.ts";
import type { ContextUse } from "./view.ts";

/** The end of a transcript is read in these steps, because a large result of a tool can follow the last reply. */
const TAIL_BYTES = [32 * 1024, 256 * 1024, 4 * 1024 * 1024];

export const Tokens = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
/** How many tokens fit in a model's context. A program that does not know gives nothing, or zero. */
export const ContextSize = v.fallback(v.optional(v.pipe(Tokens, v.minValue(1))), undefined);

/** Claude Code's `Stop` has this field, and ovvi's own extensions write it the same way. */
const SizedEvent = v.object({ context_window: v.object({ context_window_size: ContextSize }) });

/** Returns the size of the context that a hook's event tells, if it does. */
export function contextSizeIn(event: unknown): number | undefined {
  // Few events have the field, and a failed parse is slow, as it words an error.
  if (!("context_window" in Object(event))) return undefined;
  const parsed = v.safeParse(SizedEvent, event);
  return parsed.success ? parsed.output.context_window.context_window_size : undefined;
}

export interface UsageSource {
  machine: Machine;
  /** The transcript's file, and its size in bytes. */
  path: string;
  size: number;
  conversation: string;
  signal: AbortSignal;
}

/** Says how full the context is, or nothing if the program has not told since its start or its last compaction. */
export type UsageReader = (source: UsageSource) => Promise<ContextUse | undefined>;

/** What one record says of the context. After a compaction, the figures before it are no longer true. */
export type UsageRecord = ContextUse | "compacted" | undefined;

/** Makes the reader of a transcript of JSON lines, in which the last record that says anything counts. */
export function usageInLines(read: (record: unknown) => UsageRecord): UsageReader {
  return async ({ machine, path, size: end, signal }) => {
    for (const limit of TAIL_BYTES) {
      const start = Math.max(0, end - limit);
      const text = (await gather(machine.files.read({ path, start, end, limit }, signal), limit)).toString();
      const whole = start === 0 ? text : text.slice(text.indexOf("\n") + 1);
      const found = parseLines(whole).map(read).findLast(Boolean);
      if (found || start === 0) return found === "compacted" ? undefined : found;
    }
    return undefined;
  };
}

/** Joins a transcript's figures with the size that a hook told. That size may be of a model that is no longer in use. */
export function withSize(context: ContextUse, size: number | undefined): ContextUse {
  return size && size >= context.used ? { size, ...context } : context;
}
