import * as v from "valibot";

/** A column of JSON. Undefined for one that is empty or damaged, so that a damaged row costs no other. */
export function fromJson<Value>(schema: v.GenericSchema<unknown, Value>, column: unknown): Value | undefined {
  const read = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), column);
  return read.success ? read.output : undefined;
}
