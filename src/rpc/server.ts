import { codeOf, messageOf } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import {
  type Api,
  allChecked,
  type CallMethod,
  type Contract,
  checked,
  methodsOf,
  type StreamMethod,
} from "./contract.ts";
import { Flow } from "./flow.ts";
import { CallerFrame, type Channel, decodeFrame, encodeFrame, type FrameId, RpcError, sizeOf } from "./frames.ts";

const MAX_OPEN_CALLS = 4096;
/** The limit is far under the line limit, so that an error can always be sent. */
const MAX_ERROR_LENGTH = 16 * 1024;

type Methods = Record<string, Record<string, (...args: never[]) => unknown> | undefined>;

/**
 * Answers calls until the channel ends, then aborts those still running.
 * Rejects when the other end breaks the wire format; a failing method only fails its own call.
 */
export async function serveChannel<C extends Contract>(channel: Channel, contract: C, api: Api<C>): Promise<void> {
  const methods = new Map(methodsOf(contract).map((entry) => [entry.method, entry]));
  const open = new Map<FrameId, { flow: Flow; stop: AbortController }>();

  async function run(method: string, params: unknown, flow: Flow, signal: AbortSignal): Promise<unknown> {
    const entry = methods.get(method);
    if (!entry) throw new RpcError("unknown_method", `there is no method ${method.slice(0, 80)}`);
    if (open.size > MAX_OPEN_CALLS) throw new RpcError("busy", `more than ${MAX_OPEN_CALLS} calls are open`);
    const { group, name, spec } = entry;
    const handler = (api as Methods)[group]?.[name]?.bind(api[group]);
    const argument = checked(spec.params, params, method);
    if ("result" in spec) return (handler as CallMethod<unknown, unknown>)(argument, signal);
    const input = allChecked(spec.input, flow.items(), method);
    return flow.sendAll((handler as StreamMethod<unknown, unknown, unknown>)(argument, signal, input), signal);
  }

  async function answer(id: FrameId, method: string, params: unknown): Promise<void> {
    const call = { flow: new Flow(id, channel), stop: new AbortController() };
    open.set(id, call);
    let line: string;
    try {
      line = encodeFrame({ id, ok: true, result: await run(method, params, call.flow, call.stop.signal) });
    } catch (error) {
      const message = shorten(messageOf(error), MAX_ERROR_LENGTH);
      line = encodeFrame({ id, ok: false, error: { code: codeOf(error) ?? "failed", message } });
    }
    if (open.get(id) !== call) return;
    channel.send(line);
    drop(id);
  }

  function drop(id: FrameId): void {
    const call = open.get(id);
    open.delete(id);
    call?.stop.abort();
    // An input that was cut must not look complete, or half a file would be saved as the whole.
    call?.flow.end(new RpcError("closed", "the call was cancelled"));
  }

  try {
    for await (const line of channel.lines) {
      const frame = decodeFrame(CallerFrame, line);
      if ("method" in frame) {
        if (open.has(frame.id)) throw new RpcError("bad_frame", `the id ${frame.id} is in use`);
        void answer(frame.id, frame.method, frame.params);
      } else if ("cancel" in frame) drop(frame.id);
      else if ("end" in frame) open.get(frame.id)?.flow.end();
      else open.get(frame.id)?.flow.receive(frame, sizeOf(line));
    }
  } finally {
    for (const id of [...open.keys()]) drop(id);
    channel.close();
  }
}
