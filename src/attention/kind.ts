import type * as v from "valibot";
import type { Sender } from "../store/pending.ts";

/** All that is particular to one sort of thing that waits for the person. */
export interface PendingKind<Payload = unknown, Answer = unknown> {
  payload: v.GenericSchema<unknown, Payload>;
  answer: v.GenericSchema<unknown, Answer>;
  /** For the notification, and for `ovvi inbox`. */
  describe(payload: Payload): { title: string; body: string };
  /** What the caller is told when the person says no, and when nobody says anything. */
  refusals: { declined: string; timeout: string };
  /** Gives the answer as it is kept, or throws because it does not fit the payload. */
  accept?(payload: Payload, answer: Answer): Answer;
  /** Lets `ovvi answer` give it. An agent could pass for the person there, so no kind that grants anything has this. */
  byVerb?: { usage(payload: Payload): string; parse(text: string): Answer };
  /**
   * For a kind whose answer is all that its command prints. The item then has its request's id, and is answered even by
   * a later run of the listener. The request behind any other kind starts again after a restart.
   */
  printed?(answer: Answer, item: Sender & { payload: Payload }): { result: object; text: string };
}
