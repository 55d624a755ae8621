import * as v from "valibot";
import { RpcError } from "./frames.ts";

type Schema<Value> = v.GenericSchema<unknown, Value>;

export interface CallSpec<Params = unknown, Result = unknown> {
  params: Schema<Params>;
  result: Schema<Result>;
}

export interface StreamSpec<Params = unknown, Output = unknown, Input = unknown> {
  params: Schema<Params>;
  output: Schema<Output>;
  input: Schema<Input>;
}

/** Methods in groups, with a schema for all that crosses. On the wire a method is `<group>.<name>`. */
export type Contract = Record<string, Record<string, CallSpec | StreamSpec>>;

export type CallMethod<Params, Result> = (params: Params, signal?: AbortSignal) => Promise<Result>;

/** A stream ends quietly when `signal` aborts. */
export type StreamMethod<Params, Output, Input> = (
  params: Params,
  signal: AbortSignal,
  input?: AsyncIterable<Input>,
) => AsyncIterable<Output>;

type Method<Spec> =
  Spec extends StreamSpec<infer Params, infer Output, infer Input>
    ? StreamMethod<Params, Output, Input>
    : Spec extends CallSpec<infer Params, infer Result>
      ? CallMethod<Params, Result>
      : never;

/** What implements a contract, and equally what calls it from afar. */
export type Api<C extends Contract> = { [Group in keyof C]: { [Name in keyof C[Group]]: Method<C[Group][Name]> } };

export function call<Params, Result>(params: Schema<Params>, result: Schema<Result>): CallSpec<Params, Result> {
  return { params, result };
}

export function stream<Params, Output, Input = never>(
  params: Schema<Params>,
  output: Schema<Output>,
  input: Schema<Input> = v.never(),
): StreamSpec<Params, Output, Input> {
  return { params, output, input };
}

/** Bytes cross as base64. */
export const Bytes: Schema<Uint8Array> = v.pipe(
  v.string(),
  v.rawTransform(({ dataset, addIssue, NEVER }): Uint8Array => {
    try {
      return Uint8Array.fromBase64(dataset.value);
    } catch {
      addIssue({ expected: "base64", received: "other text" });
      return NEVER;
    }
  }),
);

export const NoParams: Schema<object> = v.object({});

export const NoResult: Schema<void> = v.pipe(
  v.unknown(),
  v.transform((): void => undefined),
);

export function checked<Value>(schema: Schema<Value>, value: unknown, what: string): Value {
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new RpcError(
    "invalid",
    `${what}: ${v.getDotPath(issue) ?? "the value"} should be ${issue.expected ?? "something else"}`,
  );
}

export async function* allChecked<Value>(
  schema: Schema<Value>,
  values: AsyncIterable<unknown>,
  what: string,
): AsyncGenerator<Value> {
  for await (const value of values) yield checked(schema, value, what);
}

export function methodsOf(
  contract: Contract,
): { group: string; name: string; method: string; spec: CallSpec | StreamSpec }[] {
  return Object.entries(contract).flatMap(([group, specs]) =>
    Object.entries(specs).map(([name, spec]) => ({ group, name, method: `${group}.${name}`, spec })),
  );
}
