import * as v from "valibot";
import { ContextSize, Tokens, type UsageRecord, usageInLines } from "../usage.ts";

/** `total_token_usage` adds up every request. Only the last request's tokens are in the context. */
const Count = v.object({
  type: v.literal("event_msg"),
  payload: v.object({
    type: v.literal("token_count"),
    info: v.object({ last_token_usage: v.object({ total_tokens: Tokens }), model_context_window: ContextSize }),
  }),
});
/** Codex counts again right after this record. */
const Compaction = v.object({ type: v.literal("compacted") });

export const usage = usageInLines((record): UsageRecord => {
  if (v.is(Compaction, record)) return "compacted";
  const count = v.safeParse(Count, record);
  if (!count.success) return undefined;
  const { last_token_usage: last, model_context_window: size } = count.output.payload.info;
  return last.total_tokens > 0 ? { used: last.total_tokens, ...(size && { size }) } : undefined;
});
