import * as v from "valibot";
import { Bytes, stream } from "../rpc/contract.ts";

const Query = v.object({
  /** The database's absolute path, as `files.stat` returns it. */
  path: v.pipe(v.string(), v.startsWith("/")),
  /** One SELECT, with `?1` and so on for the values. */
  select: v.string(),
  values: v.array(v.union([v.string(), v.number()])),
  limit: v.number(),
});
export type Query = v.InferOutput<typeof Query>;

export const sqliteContract = {
  /** Yields rows of another program's database as one JSON array of objects. Over `limit` bytes is `too_large`. */
  select: stream(Query, Bytes),
};
