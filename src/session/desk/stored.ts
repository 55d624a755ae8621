import * as v from "valibot";
import { checked } from "../../rpc/contract.ts";
import { Layout } from "../layout.ts";
import { At } from "../ref-schemas.ts";

const DeskTab = v.object({
  id: v.string(),
  /** The asker whose cards join it, if it is not a tab of its own. */
  owner: v.optional(v.string()),
  /** That of the asker who began it. Tabs are listed by it. */
  folder: v.string(),
  beside: v.optional(At),
  layout: Layout,
});

const StoredDesk = v.object({
  /** The newest card's number. Numbers are never used twice. */
  last: v.number(),
  tabs: v.array(DeskTab),
  labels: v.record(v.string(), v.string()),
});
export type StoredDesk = v.InferOutput<typeof StoredDesk>;

export function parseDesk(json: string | undefined): StoredDesk {
  if (json === undefined) return { last: 0, tabs: [], labels: {} };
  return checked(StoredDesk, JSON.parse(json), "the stored desk");
}
