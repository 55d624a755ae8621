import * as v from "valibot";
import type { PendingKind } from "../kind.ts";

const Consent = v.object({
  title: v.string(),
  detail: v.string(),
  /** The label of the button that agrees. */
  action: v.string(),
});

/** Permission for a command to continue. Only a click in a window gives it. */
export const consent: PendingKind<v.InferOutput<typeof Consent>, true> = {
  payload: Consent,
  answer: v.literal(true),
  describe: ({ title, detail }) => ({ title, body: detail }),
  refusals: { declined: "the person declined", timeout: "the person did not click in time" },
};
