import * as v from "valibot";
import type { Session } from "./session.ts";

export type Method = { params: v.GenericSchema; run(params: unknown, session: Session): object | Promise<object> };

export function method<Entries extends v.ObjectEntries>(
  entries: Entries,
  run: (params: v.InferOutput<v.ObjectSchema<Entries, undefined>>, session: Session) => object | Promise<object>,
): Method {
  return { params: v.object(entries), run };
}

export const ok = { type: "ok" };

export const text = v.string();
export const maybeText = v.nullish(text);
export const words = v.array(text);
export const count = v.pipe(v.number(), v.integer(), v.minValue(0));
export const flag = v.optional(v.boolean(), false);
export const direction = v.picklist(["right", "down"]);
export const shellOptions = { cwd: maybeText, env: v.optional(v.record(text, text)) };
