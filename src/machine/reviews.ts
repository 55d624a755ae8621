import * as v from "valibot";
import { Bytes, call, NoResult, stream } from "../rpc/contract.ts";

export const REVIEW_ID = /^[0-9a-f]{32}$/;

const file = { review: v.pipe(v.string(), v.regex(REVIEW_ID)), name: v.pipe(v.string(), v.regex(/^\w[\w.-]{0,99}$/)) };

/** Changes the files of a review, which `files` reads. docs/protocol.md describes them. */
export const reviewsContract = {
  /** Makes or replaces a file atomically. */
  put: stream(v.object(file), v.never(), Bytes),
  /** Gives a review another id, unless a review has that id. */
  rename: call(v.object({ from: file.review, to: file.review }), NoResult),
  remove: call(v.object(file), NoResult),
};
