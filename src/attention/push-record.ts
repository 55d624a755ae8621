import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { PushSettings } from "../desktop/push.ts";
import { allowanceEnd, PUSH_FAILURES, PUSH_HOLDS, type PushTrouble } from "../protocol/push-trouble.ts";
import { fromJson } from "../store/json.ts";

const PushState = v.object({
  /** A hash of the address and the token that the rest is true of. */
  address: v.string(),
  /** When the server's day ends. */
  until: v.number(),
  /** The server's daily limit, and what is left of it. It is absent unless the server has answered as ntfy does. */
  allowance: v.optional(v.object({ limit: v.number(), left: v.number() })),
  /** How many pushes each sender has had today. */
  sent: v.record(v.string(), v.number()),
  held: v.array(v.object({ cause: v.picklist(PUSH_HOLDS), since: v.number() })),
  failure: v.optional(
    v.object({ cause: v.picklist(PUSH_FAILURES), since: v.number(), status: v.optional(v.number()) }),
  ),
});
export type PushState = v.InferOutput<typeof PushState>;

export interface PushStorage {
  read(): string | undefined;
  write(text: string): void;
}

/** What the listener knows of its push server today. It outlasts a restart. */
export class PushRecord {
  /** Fires when the troubles have changed. */
  readonly changes = new Changes();
  private state?: PushState;
  private announced = "[]";

  constructor(
    private readonly storage: PushStorage,
    private readonly now: () => number,
  ) {
    this.state = fromJson(PushState, storage.read());
  }

  /** Returns the state, to be changed in place and then saved. It starts afresh with a new address or a new day. */
  of({ url, token }: PushSettings): PushState {
    const address = Bun.SHA256.hash(JSON.stringify([url, token]), "hex");
    const until = allowanceEnd(this.now());
    const last = this.state?.address === address ? this.state : undefined;
    if (last?.until === until) return last;
    const allowance = last?.allowance && { ...last.allowance, left: last.allowance.limit };
    const failure = last?.failure?.cause === "used_up" ? undefined : last?.failure;
    this.state = { address, until, allowance, sent: {}, held: [], failure };
    return this.state;
  }

  save(settings: PushSettings | undefined): void {
    this.storage.write(JSON.stringify(this.state));
    this.troubles(settings);
  }

  /** Nothing watches the config or the clock, so a change that comes from either is announced when it is first read. */
  troubles(settings: PushSettings | undefined): PushTrouble[] {
    const { failure, held = [] } = settings ? this.of(settings) : {};
    const troubles = failure ? [failure] : [...held];
    const text = JSON.stringify(troubles);
    if (text !== this.announced) {
      this.announced = text;
      this.changes.announce();
    }
    return troubles;
  }
}
