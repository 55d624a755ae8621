import { pause } from "../async/abort.ts";
import { Backoff } from "../async/backoff.ts";
import { codeOf } from "../protocol/errors.ts";

const [FIRST_RETRY_MS, SLOWEST_RETRY_MS] = [100, 5000];

/** Makes a write to the store, and makes it again for as long as the disk is full or failing. */
export async function untilStored<Result>(write: () => Result, signal?: AbortSignal): Promise<Result> {
  for (const backoff = new Backoff(FIRST_RETRY_MS, SLOWEST_RETRY_MS); ; ) {
    try {
      return write();
    } catch (error) {
      if (!/^SQLITE_(FULL|IOERR|BUSY)/.test(codeOf(error) ?? "") || !(await pause(backoff.next(), signal))) throw error;
    }
  }
}
