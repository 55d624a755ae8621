import type { MachineApi } from "./contract.ts";

export const LOCAL_ID = "local";

/** A machine that agents ask from. Every path they name is read here, and never on another. */
export interface Machine extends MachineApi {
  /** The machine's permanent id, by which everything is routed. */
  readonly id: string;
  /** A label, which the person may change at any time. */
  readonly name: string;
  readonly remote: boolean;
  readonly roundTripMs: number;
  /** Resolves to true once the machine can be reached, or to false if `signal` aborts first. */
  reachable(signal: AbortSignal): Promise<boolean>;
}
