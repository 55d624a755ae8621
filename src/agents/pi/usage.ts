import * as v from "valibot";
import { Tokens, type UsageRecord, usageInLines } from "../usage.ts";

/** pi itself does not count a reply that was cut short. */
const Reply = v.object({
  message: v.object({
    role: v.literal("assistant"),
    stopReason: v.pipe(v.string(), v.notValues(["aborted", "error"])),
    usage: v.object({ totalTokens: v.pipe(Tokens, v.minValue(1)) }),
  }),
});
const Compaction = v.object({ type: v.picklist(["compaction", "branch_summary"]) });

export const usage = usageInLines((record): UsageRecord => {
  if (v.is(Compaction, record)) return "compacted";
  return v.is(Reply, record) ? { used: record.message.usage.totalTokens } : undefined;
});
