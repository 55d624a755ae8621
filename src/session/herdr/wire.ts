import type { MachineApi } from "../../machine/contract.ts";
import { codeOf } from "../../protocol/errors.ts";
import { checked } from "../../rpc/contract.ts";
import { RpcError } from "../../rpc/frames.ts";
import { readLines } from "../../rpc/lines.ts";
import type { HerdrParams } from "./params.ts";
import { HerdrEvent, type HerdrMethod, HerdrReply, type HerdrResult, RESULTS } from "./replies.ts";

const CALL_DEADLINE_MS = 5000;
/** A snapshot takes about half a kilobyte a pane, and a label can be 100,000 characters. */
const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** A herdr that has stopped has removed its socket, and one that was killed has not. */
const NOT_LISTENING = ["ENOENT", "ECONNREFUSED"];

/** herdr has answered a call with an error. */
export class HerdrRefusal extends RpcError {}

/** A client of herdr's socket. A connection carries one JSON line each way, or a line per event for a subscription. */
export class HerdrWire {
  constructor(
    private readonly machine: MachineApi,
    readonly socket: string,
  ) {}

  async call<M extends HerdrMethod>(method: M, params: HerdrParams[M]): Promise<HerdrResult<M>> {
    for await (const reply of this.exchange(method, params, AbortSignal.timeout(CALL_DEADLINE_MS))) {
      return checked(RESULTS[method], replyResult(reply), `herdr's reply to ${method}`) as HerdrResult<M>;
    }
    throw new RpcError("no_reply", `herdr gave no reply to ${method}`);
  }

  /** Yields an empty event first, once herdr has accepted the subscription. */
  async *subscribe(types: readonly string[], signal: AbortSignal): AsyncGenerator<HerdrEvent> {
    for await (const line of this.exchange(
      "events.subscribe",
      { subscriptions: types.map((type) => ({ type })) },
      signal,
    )) {
      replyResult(line);
      yield checked(HerdrEvent, line, "herdr's event");
    }
  }

  private async *exchange<M extends keyof HerdrParams>(
    method: M,
    params: HerdrParams[M],
    signal: AbortSignal,
  ): AsyncGenerator<unknown> {
    // herdr waits 100 ms for a line that is not whole at its first read, so the line goes with the connect.
    const greeting = Buffer.from(`${JSON.stringify({ id: "ovvi", method, params })}\n`);
    const bytes = this.machine.socket.exchange({ path: this.socket, greeting }, signal);
    try {
      for await (const line of readLines(bytes, MAX_REPLY_BYTES)) yield JSON.parse(line);
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (!NOT_LISTENING.includes(code)) throw error;
      throw new RpcError(code, `no herdr answers at ${this.socket}; it may have stopped`);
    }
  }
}

function replyResult(line: unknown): unknown {
  const { result, error } = checked(HerdrReply, line, "herdr's reply");
  if (error) throw new HerdrRefusal(error.code, error.message);
  return result;
}
