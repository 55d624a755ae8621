import * as v from "valibot";
import { REVISION, VERSION } from "../protocol/release.ts";
import { call, NoParams, NoResult } from "../rpc/contract.ts";
import { cutList } from "./bounds.ts";
import { machineContract } from "./contract.ts";

const name = v.pipe(v.string(), v.maxLength(64));

/** What a relay says of itself. `version` is its revision, or 1 in releases before 0.3.0. */
export const Hello = v.object({ version: v.number(), release: v.pipe(name, v.regex(/^\d+\.\d+\.\d+[\w.+-]*$/)) });
export type Hello = v.InferOutput<typeof Hello>;

const Removal = v.object({
  /** Why ovvi's files stay, if they do. */
  left: v.nullable(v.string()),
  /** The agents whose setup was undone. */
  undone: v.pipe(v.array(name), v.maxLength(64)),
  /** A sentence for each thing that stays because it is not ovvi's. */
  kept: cutList(v.string(), { count: 100, length: 64 * 1024 }),
});
export type Removal = v.InferOutput<typeof Removal>;

export const BINARY_GONE = "binary_gone";

/** What a relay offers: its machine, and the upkeep of the link. */
export const relayContract = {
  ...machineContract,
  link: {
    /** `occupant` is the id under which the calling listener already serves this home, if it does. */
    hello: call(NoParams, v.object({ ...Hello.entries, occupant: v.optional(name) })),
    /** Ends this listener's earlier relay here, and prunes the binaries that nobody uses. */
    claim: call(v.object({ machine: name }), NoResult),
    /** Also puts back what was deleted from the cache, and fails with `BINARY_GONE` when that takes a new upload. */
    ping: call(NoParams, NoResult),
    /** Links `~/.local/bin/ovvi` to the shim, unless something already has that name. */
    install: call(NoParams, v.object({ shim: v.string(), onPath: v.boolean() })),
    remove: call(NoParams, Removal),
  },
};

/** Every release can read this hello. Those before 0.3.0 need `oldest` and `capabilities` to say they are too old. */
export const OWN_HELLO = { version: REVISION, release: VERSION, oldest: REVISION, capabilities: [] };

/** Says why a relay of another revision cannot be used, or returns undefined. `relay` is its name in the message. */
export function revisionFault({ version, release }: Hello, relay: string): string | undefined {
  if (version === REVISION) return undefined;
  const [age, advice] = version < REVISION ? ["older", "update it"] : ["newer", "update the listener, and restart it"];
  return `${relay} is ovvi ${release}, which is ${age} than this listener (${VERSION}); ${advice}`;
}
