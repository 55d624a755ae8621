import * as v from "valibot";
import { isRequestId } from "../protocol/id.ts";
import { MAILBOXES } from "../protocol/paths.ts";
import { RING_KEYS } from "../protocol/ring.ts";
import { ShortText } from "./bounds.ts";

export const RequestId = v.pipe(v.string(), v.check(isRequestId));
export const SlotSchema = v.object({ mailbox: v.picklist(MAILBOXES), id: RequestId });
export const RingSchema = v.object(v.entriesFromList(RING_KEYS, v.fallback(v.optional(ShortText), undefined)));
export const AnswerSchema = v.object({ code: v.number(), stdout: v.string(), stderr: v.string() });
