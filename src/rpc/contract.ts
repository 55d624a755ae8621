import * as v from "valibot";
import { RpcError } from "./frames.ts";

export type Schema<Value> = v.GenericSchema<unknown, Value>;

/**
 * A reply that has a type and no schema, for a caller that is built with its server, as the page is. The compiler
 * holds both ends to the type, and nothing checks it as it crosses. What a server receives always has a schema.
 */
export interface TypeOnly<Value> {
  /** This field is never set, and only carries the type. */
  readonly typeOnly: Value | undefined;
}

export function typeOnly<Value>(): TypeOnly<Value> {
  return { typeOnly: undefined };
}

type ReplySpec = Schema<unknown> | TypeOnly<unknown>;
type ValueOf<Reply> = Reply extends TypeOnly<infer Value> ? Value : Reply extends Schema<infer Value> ? Value : never;

export interface CallSpec<Params = unknown, Result = ReplySpec> {
  params: Schema<Params>;
  result: Result;
}

export interface StreamSpec<Params = unknown, Output = ReplySpec, Input = unknown> {
  params: Schema<Params>;
  output: Output;
  input: Schema<Input>;
}

export type MethodGroup<Reply = ReplySpec> = Record<string, CallSpec<unknown, Reply> | StreamSpec<unknown, Reply>>;

/** Methods in groups. On the wire a method is `<group>.<name>`. */
export type Contract<Reply = ReplySpec> = Record<string, MethodGroup<Reply>>;

/** A contract with a schema for every reply, which a caller needs when it does not trust the server. */
export type CheckedContract = Contract<Schema<unknown>>;

export type CallMethod<Params, Result> = (params: Params, signal?: AbortSignal) => Promise<Result>;

/** A stream ends quietly when `signal` aborts. */
export type StreamMethod<Params, Output, Input> = (
  params: Params,
  signal: AbortSignal,
  input?: AsyncIterable<Input>,
) => AsyncIterable<Output>;

type Method<Spec> =
  Spec extends StreamSpec<infer Params, infer Output, infer Input>
    ? StreamMethod<Params, ValueOf<Output>, Input>
    : Spec extends CallSpec<infer Params, infer Result>
      ? CallMethod<Params, ValueOf<Result>>
      : never;

export type GroupApi<Group> = { [Name in keyof Group]: Method<Group[Name]> };

/** The type of a contract's implementation, and also of its remote caller. */
export type Api<C extends Contract> = { [Group in keyof C]: GroupApi<C[Group]> };

export function call<Params, Result extends ReplySpec>(
  params: Schema<Params>,
  result: Result,
): CallSpec<Params, Result> {
  return { params, result };
}

export function stream<Params, Output extends ReplySpec, Input = never>(
  params: Schema<Params>,
  output: Output,
  input: Schema<Input> = v.never(),
): StreamSpec<Params, Output, Input> {
  return { params, output, input };
}

/** Bytes cross as base64, or raw if they are a stream's whole item. A stream may then cut an item into several. */
export const Bytes: Schema<Uint8Array> = v.pipe(
  v.union([v.instance(Uint8Array), v.string()]),
  v.rawTransform(({ dataset: { value }, addIssue, NEVER }): Uint8Array => {
    try {
      return typeof value === "string" ? Uint8Array.fromBase64(value) : value;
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

export function methodsOf<Reply = ReplySpec>(
  contract: Contract<NoInfer<Reply>>,
): { group: string; name: string; method: string; spec: MethodGroup<Reply>[string] }[] {
  return Object.entries(contract).flatMap(([group, specs]) =>
    Object.entries(specs).map(([name, spec]) => ({ group, name, method: `${group}.${name}`, spec })),
  );
}
