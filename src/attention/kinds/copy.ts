import * as v from "valibot";
import type { PendingKind } from "../kind.ts";
import { consent } from "./consent.ts";

/** Text for a window to put on the clipboard. The text can be a secret, so it is the item's attachment. */
export const copy: PendingKind<object, true> = {
  payload: v.object({}),
  answer: v.literal(true),
  describe: () => ({ title: "Text for your clipboard", body: "Click Copy in the window." }),
  refusals: consent.refusals,
};
