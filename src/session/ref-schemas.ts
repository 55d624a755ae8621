import * as v from "valibot";

export const Name = v.pipe(v.string(), v.maxLength(256));
export const InSession = v.object({ machine: Name, session: Name });
export const At = v.object({ ...InSession.entries, pane: Name });
export type At = v.InferOutput<typeof At>;
