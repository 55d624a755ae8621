import * as v from "valibot";
import { ContextSize, Tokens, type UsageRecord, usageInLines } from "../usage.ts";

/** A subagent has a context of its own. */
const agentId = v.optional(v.never());

const Count = v.object({
  type: v.literal("session.usage_record"),
  agentId,
  data: v.object({
    usage: v.object({
      interactionType: v.literal("conversation-agent"),
      inputTokens: Tokens,
      outputTokens: Tokens,
      maxPromptTokens: ContextSize,
    }),
  }),
});
const Compaction = v.object({
  type: v.literal("session.compaction_complete"),
  agentId,
  data: v.object({ success: v.literal(true) }),
});

export const usage = usageInLines((record): UsageRecord => {
  if (v.is(Compaction, record)) return "compacted";
  const count = v.safeParse(Count, record);
  if (!count.success) return undefined;
  const { inputTokens, outputTokens, maxPromptTokens: size } = count.output.data.usage;
  return inputTokens > 0 ? { used: inputTokens + outputTokens, ...(size && { size }) } : undefined;
});
