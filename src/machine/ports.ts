import * as v from "valibot";
import { Bytes, call, stream } from "../rpc/contract.ts";

/** `localhost` is 127.0.0.1, or ::1 when nothing listens there. */
const LoopbackPort = v.object({
  host: v.picklist(["localhost", "127.0.0.1", "::1"]),
  port: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535)),
});
export type LoopbackPort = v.InferOutput<typeof LoopbackPort>;

/** TCP on a machine's loopback, and nowhere else. */
export const portsContract = {
  listens: call(LoopbackPort, v.boolean()),
  /** One connection, which ends when either direction does. */
  connect: stream(LoopbackPort, Bytes, Bytes),
};
