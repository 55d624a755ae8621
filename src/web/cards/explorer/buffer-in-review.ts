import { useLayoutEffect } from "preact/hooks";
import { scopePath } from "../../../comments/scope.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { Review } from "../../review/state.ts";
import type { FileBuffer } from "./file-buffer.ts";

/** Tells the review which version of a file the card shows, and lets it save the file's edits before it is sent. */
export function useBufferInReview(buffer: FileBuffer, review: Review, iid: string): void {
  const { path } = buffer.file;
  // A file other than the reviewed one is noted under its own name, so that its comments are looked at again.
  const name = path === scopePath(review.scope) ? iid : path;
  useLayoutEffect(() => buffer.base.subscribe((base) => base && review.noteShown(name, base.hash)), [review]);

  async function save(): Promise<void> {
    try {
      await buffer.save();
      if (buffer.dirty.peek()) throw new Error("it is still being saved");
    } catch (error) {
      throw new Error(`Your edits could not be saved, so nothing was sent: ${messageOf(error)}`);
    }
  }
  const dirty = buffer.dirty.value;
  useLayoutEffect(() => {
    if (!dirty) return;
    const edits = { path, save };
    review.edits.value = [...review.edits.peek(), edits];
    return () => {
      review.edits.value = review.edits.peek().filter((other) => other !== edits);
    };
  }, [review, dirty]);
}
