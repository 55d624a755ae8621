import * as v from "valibot";
import type { PendingKind } from "../kind.ts";

const Edit = v.object({
  /** The path has every symlink resolved, so that the person sees which file they write. */
  path: v.string(),
  line: v.optional(v.number()),
});

/** `saved` is false if the file already had the person's text. */
const Edited = v.object({ saved: v.boolean() });

/** A file that a program waits to have edited. The answer is given only once the file is on disk. */
export const edit: PendingKind<v.InferOutput<typeof Edit>, v.InferOutput<typeof Edited>> = {
  payload: Edit,
  answer: Edited,
  describe: ({ path }) => ({ title: "Edit a file", body: path }),
  refusals: { declined: "the person cancelled the edit", timeout: "the edit was withdrawn before Done" },
  printed: ({ saved }, { payload }) => ({ result: { path: payload.path, saved }, text: "" }),
};
