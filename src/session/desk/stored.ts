import * as v from "valibot";
import { checked } from "../../rpc/contract.ts";
import { Layout } from "../layout.ts";
import { At } from "../ref-schemas.ts";

const DeskTab = v.object({
  id: v.string(),
  /** The asker whose new cards join this tab. It is absent if the tab was asked for as a separate tab. */
  owner: v.optional(v.string()),
  /** The folder of the asker who began the tab. Tabs are grouped by this folder. */
  folder: v.string(),
  beside: v.optional(At),
  /** The tab has one card, which only an agent's screen shows. */
  unlisted: v.optional(v.literal(true)),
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
