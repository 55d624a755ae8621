import type * as v from "valibot";
import type { Sender } from "../store/pending.ts";

/** All that is particular to one sort of thing that waits for the person. */
export interface PendingKind<Payload = unknown, Answer = unknown> {
  payload: v.GenericSchema<unknown, Payload>;
  answer: v.GenericSchema<unknown, Answer>;
  /** Returns the text for the notification and for `ovvi inbox`. */
  describe(payload: Payload): { title: string; body: string };
  /** The item stays open on its machine, where every listener shows it. Any other acts on one listener's computer. */
  shared?: true;
  /** The caller's error messages for when the person says no, and for when nobody answers. */
  refusals: { declined: string; timeout: string };
  /** Returns the answer in the form that is stored, or throws if it does not fit the payload. */
  accept?(payload: Payload, answer: Answer): Answer;
  /** Lets `ovvi answer` answer this kind. An agent could run that verb, so no kind that grants anything has this. */
  byVerb?: { usage(payload: Payload): string; parse(text: string): Answer };
  /**
   * Set for a kind whose answer is all that its command prints. The item then has its request's id, and even a later
   * run of the listener can answer it. The request behind any other kind runs again after a restart.
   */
  printed?(answer: Answer, item: Sender & { payload: Payload }): { result: object; text: string };
}
