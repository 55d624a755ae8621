import { removeFile } from "../../client/files.ts";
import type { Posted } from "../../client/posted.ts";
import { type Answer, encodeExit } from "../../protocol/answer.ts";
import { codeOf, meansFull } from "../../protocol/errors.ts";
import { replaceFile } from "./replace.ts";

/** On a full disk it makes what room it can, and otherwise throws with all that a later try needs still in place. */
export function writeAnswer(files: Posted, answer: Answer): void {
  const write = (): void => {
    replaceFile(files.path("out"), answer.stdout);
    replaceFile(files.path("exit"), encodeExit(answer));
  };
  try {
    write();
  } catch (error) {
    if (!meansFull(codeOf(error))) throw error;
    for (const ending of ["in", "out"]) removeFile(files.path(ending));
    // A caller that is waiting now needs only the answer. One that comes back later is known by these two files.
    if (!files.ring()?.detached && !files.stats("wait")) {
      // One block more than the answer needs, because the client's first sign of life may take one meanwhile.
      for (const ending of ["ring", "ticket"]) removeFile(files.path(ending));
      replaceFile(files.path("run"), "");
    }
    write();
  }
}
