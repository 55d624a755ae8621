import * as v from "valibot";

/** Parses a JSON column. Returns undefined if it is empty or damaged, so that one bad row does not cost the others. */
export function fromJson<Value>(schema: v.GenericSchema<unknown, Value>, column: unknown): Value | undefined {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), column);
  return read.success ? read.output : undefined;
}
