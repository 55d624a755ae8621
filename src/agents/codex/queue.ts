import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { codexHomeOf } from "./home.ts";

const QUEUE_MS = 20_000;
/** Linux refuses a longer argument. */
const MAX_BYTES = 120 * 1024;

export async function queue(
  machine: Machine,
  { session: thread, conversation }: { session: string; conversation?: string },
  text: string,
): Promise<boolean> {
  if (Buffer.byteLength(text) > MAX_BYTES) return false;
  // With `env`, a Codex that is not on the PATH is an exit code like any other refusal.
  const argv = ["env", "codex", "queue", `--thread=${thread}`, `--message=${text}`];
  const home = codexHomeOf(conversation);
  const { code } = await runOn(
    machine,
    { argv, env: home ? { CODEX_HOME: home } : {}, limit: 64 * 1024 },
    AbortSignal.timeout(QUEUE_MS),
  );
  if (code === null) throw new OvviError("timeout", "Codex has not said whether it took the message.");
  return code === 0;
}
