import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import type { Slot } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { errorAnswer } from "../protocol/answer.ts";
import { codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import { DETACHED_LIFETIME_MS } from "../protocol/limits.ts";
import type { Outcome } from "./run-request.ts";

const [FIRST_RETRY_MS, SLOWEST_RETRY_MS] = [100, 5000];

export interface AnswerDelivery {
  /** False when nobody will collect the answer. */
  kept: boolean;
  /** Whether the answer cannot be had again. If so, a failed write, as on a full disk, is retried for a day. */
  precious: boolean;
}

export async function deliverAnswer(
  machine: Machine,
  slot: Slot,
  outcome: Outcome,
  { kept, precious }: AnswerDelivery,
): Promise<void> {
  const { answer, json } = outcome;
  const backoff = new Backoff(FIRST_RETRY_MS, SLOWEST_RETRY_MS);
  for (const end = Date.now() + DETACHED_LIFETIME_MS; ; await pause(backoff.next())) {
    try {
      return await acrossRedials(machine, () => machine.mailbox.answer({ ...slot, answer, kept }));
    } catch (error) {
      if (precious && Date.now() < end) continue;
      // On a nearly full disk a short answer can fit where the real one did not.
      const excuse = new OvviError(
        "failed",
        `the command ran, but its answer could not be written: ${messageOf(error)}`,
      );
      await machine.mailbox.answer({ ...slot, answer: errorAnswer(excuse, json), kept }).catch(() => {});
      throw excuse;
    }
  }
}

/** Repeats `call` after a dropped link is redialled, so the call must be safe to repeat. */
export async function acrossRedials<Result>(machine: Machine, call: () => Promise<Result>): Promise<Result> {
  let deadline: AbortSignal | undefined;
  for (;;) {
    try {
      return await call();
    } catch (error) {
      deadline ??= AbortSignal.timeout(DETACHED_LIFETIME_MS);
      if (codeOf(error) !== "closed" || !(await machine.reachable(deadline))) throw error;
    }
  }
}
