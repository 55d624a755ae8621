import * as v from "valibot";
import type { PendingKind } from "../kind.ts";
import { consent } from "./consent.ts";

const Offer = v.object({
  /** The address's origin. The rest can hold a token, so the whole address is the item's attachment. */
  site: v.string(),
  /** The ports that the click forwards to the asking machine. */
  ports: v.array(v.number()),
  /** The address is on localhost or redirects there, so it works only in a browser on the listener's computer. */
  loopback: v.optional(v.boolean()),
});

/** An address for a tab of the person's browser. */
export const browse: PendingKind<v.InferOutput<typeof Offer>, "opened" | "copied"> = {
  payload: Offer,
  answer: v.picklist(["opened", "copied"]),
  describe: ({ site }) => ({ title: "Open this in your browser?", body: site }),
  refusals: consent.refusals,
};
