import * as v from "valibot";

export const Name = v.pipe(v.string(), v.maxLength(256));
export const InSession = v.object({ machine: Name, session: Name });
export const At = v.object({ ...InSession.entries, pane: Name });

/** What the listener sends to its own page needs a type, and no check. */
export function sent<Value>(): v.GenericSchema<unknown, Value> {
  return v.custom<Value>(() => true);
}
