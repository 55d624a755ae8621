import { Semaphore } from "../async/semaphore.ts";
import type { RequestEvent } from "../machine/contract.ts";

const RUNNING_PER_LANE = 32;
/** Past these limits, a request stays in the mailbox until the next rescan. */
const [REQUESTS_PER_LANE, REQUESTS_PER_MAILBOX] = [512, 4096];

interface Lane {
  running: Semaphore;
  count: number;
}

/** A request's place in its lane. */
export interface LanePlace extends Disposable {
  /** A job that will only wait from then on can step aside, which frees its place. */
  run<Result>(job: (stepAside: () => void) => Promise<Result>): Promise<Result>;
}

/** One machine's requests queue by mailbox and session, so that a stuck session or a flooding sandbox delays no other. */
export class Lanes {
  private readonly lanes = new Map<string, Lane>();
  private readonly counts = { rpc: 0, sandbox: 0 };

  /** Returns undefined when the lane or the mailbox is full. */
  enter({ mailbox, ring }: RequestEvent): LanePlace | undefined {
    const key = JSON.stringify([mailbox, ring && (ring.socket ?? ring.session ?? "")]);
    const lane = this.lanes.get(key) ?? { running: new Semaphore(RUNNING_PER_LANE), count: 0 };
    if (lane.count >= REQUESTS_PER_LANE || this.counts[mailbox] >= REQUESTS_PER_MAILBOX) return undefined;
    this.lanes.set(key, lane);
    lane.count++;
    this.counts[mailbox]++;
    let inLane = true;
    const leaveLane = (): void => {
      if (inLane && --lane.count === 0) this.lanes.delete(key);
      inLane = false;
    };
    return {
      run: (job) =>
        lane.running.run((endTurn) =>
          job(() => {
            endTurn();
            leaveLane();
          }),
        ),
      [Symbol.dispose]: () => {
        leaveLane();
        this.counts[mailbox]--;
      },
    };
  }
}
