import { onAbort } from "../async/abort.ts";
import { type Api, allChecked, type CheckedContract, checked, methodsOf, type Schema } from "./contract.ts";
import { Flow } from "./flow.ts";
import { type Channel, decodeFrame, encodeFrame, type FrameId, RpcError, ServerFrame, sizeOf } from "./frames.ts";

/** The deadline for a call that has no signal of its own. */
const CALL_DEADLINE_MS = 30_000;

interface Open {
  flow?: Flow;
  settle(error: unknown, result?: unknown): void;
}

/** The calling end of a channel. It offers no method: a call from the other end closes the channel. */
export class Caller {
  /** Resolves, with the cause, once the channel has ended. */
  readonly closed: Promise<RpcError>;
  private readonly open = new Map<FrameId, Open>();
  private readonly closing = Promise.withResolvers<RpcError>();
  private cause?: RpcError;
  private lastId = 0;

  constructor(private readonly channel: Channel) {
    this.closed = this.closing.promise;
    this.read().then(
      () => this.close("the connection closed"),
      (error: unknown) => this.close(error instanceof Error ? error.message : String(error)),
    );
  }

  close(reason: string): void {
    if (this.cause) return;
    this.cause = new RpcError("closed", reason);
    const pending = [...this.open.values()];
    this.open.clear();
    this.channel.close();
    for (const { settle } of pending) settle(this.cause);
    this.closing.resolve(this.cause);
  }

  async call(method: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const late = (): RpcError => new RpcError("timeout", `${method} got no answer in time`);
    if (signal?.aborted) throw late();
    const { promise, resolve, reject } = Promise.withResolvers<unknown>();
    const id = this.begin(method, params, { settle: (error, result) => (error ? reject(error) : resolve(result)) });
    const giveUp = (): void => reject(late());
    const timer = signal ? undefined : setTimeout(giveUp, CALL_DEADLINE_MS);
    const watching = onAbort(signal, giveUp);
    try {
      return await promise;
    } finally {
      clearTimeout(timer);
      watching.cancel();
      this.cancel(id);
    }
  }

  async *stream(
    method: string,
    params: unknown,
    signal: AbortSignal,
    input?: AsyncIterable<unknown>,
  ): AsyncGenerator<unknown> {
    if (signal.aborted) return;
    const flow = new Flow(this.lastId + 1, this.channel);
    const over = new AbortController();
    // The reader may be far behind, so the other end and the input are released now, not when the reader catches up.
    const settle = (error?: unknown): void => {
      over.abort();
      this.cancel(id);
      flow.end(error);
    };
    const id = this.begin(method, params, { flow, settle });
    const watching = onAbort(signal, () => settle());
    const sent = input ? flow.sendAll(input, over.signal) : Promise.resolve();
    sent.then(() => this.open.has(id) && this.channel.send(encodeFrame({ id, end: true })), settle);
    try {
      for await (const item of flow.items()) {
        yield item;
        if (signal.aborted) return;
      }
    } finally {
      watching.cancel();
      settle();
    }
  }

  private begin(method: string, params: unknown, open: Open): number {
    if (this.cause) throw this.cause;
    const id = ++this.lastId;
    this.channel.send(encodeFrame({ id, method, params }));
    this.open.set(id, open);
    return id;
  }

  private cancel(id: number): void {
    if (this.open.delete(id)) this.channel.send(encodeFrame({ id, cancel: true }));
  }

  private async read(): Promise<void> {
    for await (const line of this.channel.lines) {
      const frame = decodeFrame(ServerFrame, line);
      const open = this.open.get(frame.id);
      if (!("ok" in frame)) {
        open?.flow?.receive(frame, sizeOf(line));
        continue;
      }
      this.open.delete(frame.id);
      if (frame.ok) open?.settle(undefined, frame.result);
      else open?.settle(new RpcError(frame.error.code, frame.error.message));
    }
  }
}

/** Turns a contract's methods into calls on whichever caller `caller` returns at the time. Every reply is checked. */
export function remoteApi<C extends CheckedContract>(contract: C, caller: () => Caller): Api<C> {
  const api: Record<string, Record<string, unknown>> = {};
  for (const { group, name, method, spec } of methodsOf<Schema<unknown>>(contract)) {
    api[group] ??= {};
    api[group][name] =
      "result" in spec
        ? async (params: unknown, signal?: AbortSignal) =>
            checked(spec.result, await caller().call(method, params, signal), method)
        : async function* (params: unknown, signal: AbortSignal, input?: AsyncIterable<unknown>) {
            yield* allChecked(spec.output, caller().stream(method, params, signal, input), method);
          };
  }
  return api as Api<C>;
}
