import { OvviError } from "../../protocol/errors.ts";
import type { Drafts } from "../../store/drafts.ts";
import type { WindowApi } from "../api/contract.ts";
import type { Shown } from "./shown.ts";

type DraftsApi = Pick<WindowApi["drafts"], "keep" | "read" | "drop">;

/**
 * Limits a device to the drafts of open items. An item can end while the person types, so the device may also go on
 * with a draft that it has already used, and may begin one that overwrites no existing draft.
 */
export function answerDrafts(full: DraftsApi, drafts: Drafts, shown: Shown): DraftsApi {
  const had = new Set<string>();
  return {
    keep({ key, title, meta }, signal, pieces) {
      if (!shown.holdsDraft(key) && !had.has(key) && (!shown.draft(key) || drafts.read(key)))
        throw new OvviError("declined", "this device keeps drafts only for what waits for an answer");
      had.add(key);
      return full.keep({ key, title, meta }, signal, pieces);
    },
    async *read({ key }, signal) {
      // A scope's draft may be typed again later, for no review. An item's draft is that item's alone.
      if (!shown.holdsDraft(key) && !(had.has(key) && "item" in (shown.draft(key) ?? {}))) return;
      had.add(key);
      yield* full.read({ key }, signal);
    },
    async drop({ key }) {
      if (shown.holdsDraft(key) || had.has(key)) await full.drop({ key });
    },
  };
}
