import * as v from "valibot";
import { type Api, call, NoParams } from "../../rpc/contract.ts";
import { JournalEntry } from "../../store/journal.ts";

export const LONGEST_WAIT_MS = 30_000;

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** What the local verbs can ask of the running listener. Nothing here is reachable from a mailbox. */
export const controlContract = {
  listener: {
    describe: call(NoParams, v.object({ pid: v.number(), version: v.string(), desk: v.boolean() })),
  },
  events: {
    /** Journal entries numbered `from` or higher; without `from`, only new ones. Waits up to `wait_ms` for the first. */
    watch: call(
      v.object({ from: v.optional(count), wait_ms: v.optional(count) }),
      v.object({ events: v.array(JournalEntry), next: v.number() }),
    ),
  },
};

export type ControlApi = Api<typeof controlContract>;
