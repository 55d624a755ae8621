import * as v from "valibot";
import { Tokens, type UsageRecord, usageInLines } from "../usage.ts";
import { isCompaction } from "./records.ts";

const Reply = v.object({ type: v.literal("gemini"), tokens: v.object({ input: Tokens, output: Tokens }) });

export const usage = usageInLines((record): UsageRecord => {
  if (isCompaction(record)) return "compacted";
  const used = v.is(Reply, record) ? record.tokens.input + record.tokens.output : 0;
  return used > 0 ? { used } : undefined;
});
