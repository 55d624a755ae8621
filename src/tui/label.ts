import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import type { HerdrWire } from "../session/herdr/wire.ts";

const REREAD_MS = 1000;
/** The pane's program can be running before herdr knows the pane. */
const FIRST_RETRY_MS = 100;

/**
 * Yields a pane's label, at once and after each change. It polls, because herdr sends no event for a rename. herdr
 * still finds the pane by its first id, wherever the pane has moved.
 */
export async function* followLabel(wire: HerdrWire, pane: string, signal: AbortSignal): AsyncGenerator<string> {
  let told: string | undefined;
  const backoff = new Backoff(FIRST_RETRY_MS, REREAD_MS);
  do {
    const label = await wire.call("pane.get", { pane_id: pane }).then(
      (reply) => reply.pane.label ?? "",
      () => told,
    );
    if (label !== undefined && label !== told) yield label;
    told = label;
  } while (await pause(told === undefined ? backoff.next() : REREAD_MS, signal));
}
