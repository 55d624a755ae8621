import * as v from "valibot";
import { stream } from "../rpc/contract.ts";

export const treeContract = {
  /**
   * Yields at once, and whenever anything under `root` may have changed, but for what is in a `.git` or among `skip`.
   * `root` ends in a slash, and `skip` leads from it. `complete` is false when some changes can go unnoticed.
   */
  watch: stream(
    v.object({ root: v.pipe(v.string(), v.regex(/^\/(.*\/)?$/s)), skip: v.array(v.string()) }),
    v.object({ complete: v.boolean() }),
  ),
};
