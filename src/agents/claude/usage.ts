import * as v from "valibot";
import { Tokens, type UsageRecord, usageInLines } from "../usage.ts";

const count = v.nullish(Tokens, 0);
/** A subagent has a context of its own. */
const isSidechain = v.optional(v.literal(false));

const Reply = v.object({
  type: v.literal("assistant"),
  isSidechain,
  message: v.object({
    usage: v.object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    }),
  }),
});
/** This record's `postTokens` leaves out the system prompt and the tools, so it is not the context's size. */
const Compaction = v.object({ subtype: v.literal("compact_boundary"), isSidechain });

export const usage = usageInLines((record): UsageRecord => {
  if (v.is(Compaction, record)) return "compacted";
  const reply = v.safeParse(Reply, record);
  const used = reply.success ? Object.values(reply.output.message.usage).reduce((sum, part) => sum + part) : 0;
  // Claude Code writes an error as a reply with no tokens.
  return used > 0 ? { used } : undefined;
});
