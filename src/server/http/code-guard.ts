import type { IncomingMessage } from "node:http";
import { isElsewhere, type WindowOrigin } from "../../forward/window-origin.ts";
import type { NewJournalEntry } from "../../store/journal.ts";
import { Refusal } from "./guard.ts";
import type { Pairing } from "./pairing.ts";

export const WRONG_CODES_PER_MINUTE = 10;
const MINUTE_MS = 60_000;

/**
 * Trades codes, and limits wrong ones. Behind a proxy all callers look alike, so they share one limit. Loopback has
 * its own, so that nobody outside can keep the person from pairing at their desk.
 */
export class CodeGuard {
  private readonly misses: Record<"here" | "elsewhere", number[]> = { here: [], elsewhere: [] };

  constructor(
    private readonly pairing: Pairing,
    private readonly record: (entry: NewJournalEntry) => void,
    private readonly now: () => number = () => performance.now(),
  ) {}

  /** Gives the credential. Past the limit no code is looked at, so a right one stays good. */
  trade({ headers }: Pick<IncomingMessage, "headers">, held: string, origin: WindowOrigin): string {
    const side = isElsewhere(origin) ? "elsewhere" : "here";
    const misses = this.misses[side].filter((time) => this.now() - time < MINUTE_MS);
    if (misses.length >= WRONG_CODES_PER_MINUTE) throw new Refusal(429, "too many wrong codes; try again in a minute");
    const bought = this.pairing.trade(String(headers["ovvi-code"]), held, headers["user-agent"]);
    if (!bought) {
      this.misses[side] = [...misses, this.now()];
      throw new Refusal(401, "the code is used, expired or wrong; run `ovvi window`");
    }
    const device = this.pairing.deviceOf(bought);
    if (device && side === "elsewhere") {
      const message = `paired ${device.name} with the scope ${device.scope}`;
      const from = { id: null, machine: "window", session: "", pane: "" };
      this.record({ ...from, command: "POST /pair", outcome: "ok", message, ms: 0 });
    }
    return bought;
  }
}
