import * as v from "valibot";
import { VERSION } from "../protocol/release.ts";
import { call, methodsOf, NoParams, NoResult } from "../rpc/contract.ts";
import { RAW_BYTES } from "../rpc/pipe.ts";
import { cutList } from "./bounds.ts";
import { machineContract } from "./contract.ts";

/** Changes only with the wire itself. Anything else is a capability, so equal builds are never needed. */
const LINK_VERSION = 1;
const OLDEST_LINK_VERSION = 1;

const name = v.pipe(v.string(), v.maxLength(64));

/** What each side says of itself. */
export const Hello = v.object({
  version: v.number(),
  oldest: v.number(),
  release: v.pipe(name, v.regex(/^\d+\.\d+\.\d+[\w.+-]*$/)),
  capabilities: v.array(name),
});
export type Hello = v.InferOutput<typeof Hello>;

const Removal = v.object({
  /** Why ovvi's files stay, if they do. */
  left: v.nullable(v.string()),
  /** The agents whose setup was taken back. */
  undone: v.pipe(v.array(name), v.maxLength(64)),
  /** A sentence for each thing that stays because it is not ovvi's. */
  kept: v.optional(cutList(v.string(), { count: 100, length: 64 * 1024 })),
});
export type Removal = v.InferOutput<typeof Removal>;

export const IN_USE = "another listener uses it";
export const BINARY_GONE = "binary_gone";

/** What a relay offers: its machine, and the upkeep of the link. */
export const relayContract = {
  ...machineContract,
  link: {
    /** `occupant` is the id under which the calling listener already serves this home, if it does. */
    hello: call(Hello, v.object({ ...Hello.entries, occupant: v.optional(name) })),
    /** Ends this listener's earlier relay here, and prunes the binaries that nobody uses. */
    claim: call(v.object({ machine: name }), NoResult),
    /** Also puts back what was deleted from the cache, and fails with `BINARY_GONE` when that takes a new upload. */
    ping: call(NoParams, NoResult),
    /** Links `~/.local/bin/ovvi` if nothing has that name. */
    install: call(NoParams, v.object({ shim: v.string(), onPath: v.boolean() })),
    /** False when the files stay because another listener uses them. */
    uninstall: call(NoParams, v.boolean()),
    /** As `uninstall`, but it tells what it did. */
    remove: call(NoParams, Removal),
  },
};

export function capabilityOf(method: string): string {
  return `${method}.v1`;
}

export function ownHello(): Hello {
  const capabilities = [...methodsOf(relayContract).map(({ method }) => capabilityOf(method)), RAW_BYTES];
  return { version: LINK_VERSION, oldest: OLDEST_LINK_VERSION, release: VERSION, capabilities };
}

/** Which side must be updated before the two can talk, if either. */
export function mismatch(theirs: Hello): string | undefined {
  if (theirs.version < OLDEST_LINK_VERSION) {
    return `ovvi ${theirs.release} on that machine is too old for this listener (${VERSION}); update it there`;
  }
  if (theirs.oldest > LINK_VERSION) {
    return `this listener (${VERSION}) is too old for ovvi ${theirs.release} on that machine; update the listener`;
  }
  return undefined;
}
