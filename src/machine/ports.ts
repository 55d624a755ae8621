import * as v from "valibot";
import { Bytes, call, stream } from "../rpc/contract.ts";

export const Port = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535));

/** `localhost` is 127.0.0.1, or ::1 when nothing listens there. */
const LoopbackPort = v.object({
  host: v.picklist(["localhost", "127.0.0.1", "::1"]),
  port: Port,
});
export type LoopbackPort = v.InferOutput<typeof LoopbackPort>;

/** The addresses to try, in order. */
export function hostsOf({ host }: LoopbackPort): string[] {
  return host === "localhost" ? ["127.0.0.1", "::1"] : [host];
}

/** TCP on a machine's loopback, and nowhere else. */
export const portsContract = {
  listens: call(LoopbackPort, v.boolean()),
  /** Opens a connection that ends when either direction does. */
  connect: stream(LoopbackPort, Bytes, Bytes),
  /** Opens a connection whose two directions end separately. Null means that the server has finished sending. */
  carry: stream(LoopbackPort, v.nullable(Bytes), Bytes),
};
