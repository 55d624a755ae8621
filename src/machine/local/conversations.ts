import { onAbort } from "../../async/abort.ts";
import { OvviError } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import { brief } from "../../protocol/text.ts";
import { checked } from "../../rpc/contract.ts";
import { readLines } from "../../rpc/lines.ts";
import type { MachineApi } from "../contract.ts";
import { Conversation } from "../conversations.ts";
import { spawnTied } from "./child.ts";
import { terminalEnvironment } from "./login.ts";
import { stillThere } from "./own-binary.ts";

const MAX_LINE_BYTES = 128 * 1024;

/** Reads in a process of its own, as the verb `conversations`, so that a search through gigabytes delays no call. */
export function conversations(env: Environment, executable: string): MachineApi["conversations"] {
  /** A service lacks the variables, such as `CODEX_HOME`, that move an agent's transcripts. */
  let persons: Promise<Environment> | undefined;
  return {
    async *list(query, signal) {
      persons ??= terminalEnvironment(env).then((all) => ({ ...all, BUN_OPTIONS: undefined, BUN_BE_BUN: undefined }));
      const child = spawnTied([stillThere(executable), "conversations", JSON.stringify(query)], await persons, "/");
      const watching = onAbort(signal, () => void child.stop());
      const complaint = new Response(child.stderr).text();
      try {
        for await (const line of readLines(child.stdout, MAX_LINE_BYTES))
          yield checked(Conversation, JSON.parse(line), "a conversation");
        if ((await child.exited) !== 0 && !signal.aborted)
          throw new OvviError("failed", brief((await complaint).replace(/^ovvi: /, ""), 500) || "the search was ended");
      } finally {
        watching.cancel();
        void child.stop();
      }
    },
  };
}
