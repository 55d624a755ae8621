import * as v from "valibot";
import { stream } from "../rpc/contract.ts";

export const treeContract = {
  /**
   * Yields at once, and whenever anything under `root` may have changed outside `.git` and the paths in `skip`. `root`
   * ends in a slash, and `skip` is relative to it. `complete` is false when some changes can go unnoticed.
   */
  watch: stream(
    v.object({ root: v.pipe(v.string(), v.regex(/^\/(.*\/)?$/s)), skip: v.array(v.string()) }),
    v.object({ complete: v.boolean() }),
  ),
};
