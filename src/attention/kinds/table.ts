import type * as v from "valibot";
import type { PendingRecord } from "../../store/pending.ts";
import type { PendingKind } from "../kind.ts";
import { browse } from "./browse.ts";
import { consent } from "./consent.ts";
import { copy } from "./copy.ts";
import { edit } from "./edit.ts";
import { forward } from "./forward.ts";
import { permission } from "./permission.ts";
import { question } from "./question.ts";
import { review } from "./review.ts";

const KINDS = { question, consent, copy, browse, edit, forward, permission, review };

export type PendingKindName = keyof typeof KINDS;
export type PayloadOf<Name extends PendingKindName> = v.InferOutput<(typeof KINDS)[Name]["payload"]>;
export type AnswerOf<Name extends PendingKindName> = v.InferOutput<(typeof KINDS)[Name]["answer"]>;

/** A record whose payload has passed its kind's schema. */
export type PendingItem<Name extends PendingKindName = PendingKindName> = {
  [Each in Name]: Omit<PendingRecord, "kind" | "payload"> & { kind: Each; payload: PayloadOf<Each> };
}[Name];

export const PENDING_KINDS: Record<PendingKindName, PendingKind> = KINDS;

export function isPendingKind(name: string): name is PendingKindName {
  return Object.hasOwn(KINDS, name);
}
