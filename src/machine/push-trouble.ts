import * as v from "valibot";
import { PUSH_FAILURES, PUSH_HOLDS } from "../protocol/push-trouble.ts";

const LATEST_DATE = 8.64e15;

const PushTroubleSchema = v.object({
  cause: v.picklist([...PUSH_FAILURES, ...PUSH_HOLDS]),
  since: v.pipe(v.number(), v.minValue(0), v.maxValue(LATEST_DATE)),
  status: v.optional(v.pipe(v.number(), v.integer(), v.minValue(100), v.maxValue(999))),
});

export const ShownPushTroubleSchema = v.object({
  ...PushTroubleSchema.entries,
  cause: v.picklist([...PUSH_FAILURES, ...PUSH_HOLDS, "outdated"]),
  listener: v.optional(v.string()),
});

/** A list that is not sound counts as empty, because any program can write a presence file. */
export const ToldPushTroubles = v.fallback(
  v.optional(v.pipe(v.array(PushTroubleSchema), v.maxLength(PUSH_HOLDS.length))),
  undefined,
);
