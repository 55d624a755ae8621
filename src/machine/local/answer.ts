import { removeFile } from "../../client/files.ts";
import type { Posted } from "../../client/posted.ts";
import { type Answer, encodeExit } from "../../protocol/answer.ts";
import { codeOf, meansFull } from "../../protocol/errors.ts";
import { replaceFile } from "./replace.ts";

/** On a full disk, frees what room it can. If the write still fails, it throws and leaves all that a retry needs. */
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
    // A caller that is waiting now needs only the answer. The ring and ticket identify a caller that returns later.
    if (!files.ring()?.detached && !files.stats("wait")) {
      // This frees one block more than the answer needs, because the client's first heartbeat may use a block.
      for (const ending of ["ring", "ticket"]) removeFile(files.path(ending));
      replaceFile(files.path("run"), "");
    }
    write();
  }
}
