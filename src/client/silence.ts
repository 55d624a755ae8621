import { OvviError } from "../protocol/errors.ts";
import type { Presence } from "../protocol/presence.ts";
import type { HerdrOutcome } from "./herdr.ts";
import type { Origin } from "./origin.ts";

/** Explains why nobody took a request. `rung` is herdr's reply to the ring, if there was a reply. */
export function silenceError(origin: Origin, listeners: readonly Presence[], rung?: HerdrOutcome): OvviError {
  return new OvviError("no_ovvi", `no ovvi took the request within 3 s; ${silenceCause(origin, listeners, rung)}`);
}

function silenceCause(origin: Origin, listeners: readonly Presence[], rung?: HerdrOutcome): string {
  if (origin.kind === "herdr") {
    if (!rung) return `herdr session ${origin.session} does not answer; pass --pane desk to do without it`;
    if (!rung.ok) return rung.error.message;
  }
  if (listeners.length > 0) return "the listener was here a moment ago, but is asleep, stuck or cut off";
  return "the listener is away; is `ovvi serve` running on your computer, and is that awake and connected?";
}
