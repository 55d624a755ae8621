import * as v from "valibot";
import type { PendingKind } from "../kind.ts";
import { consent } from "./consent.ts";

const Ports = v.object({ ports: v.array(v.number()) });

/** Permission to forward ports of the listener's loopback to the asking machine. */
export const forward: PendingKind<v.InferOutput<typeof Ports>, true> = {
  payload: Ports,
  answer: v.literal(true),
  describe: ({ ports }) => ({
    title: `Forward ${ports.length === 1 ? "port" : "ports"} ${ports.join(", ")}?`,
    body: "Click Forward in the window.",
  }),
  refusals: consent.refusals,
};
