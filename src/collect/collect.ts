import { homeFolder } from "../client/host.ts";
import { poll } from "../client/poll.ts";
import { RequestFiles } from "../client/request-files.ts";
import type { Answer } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { isRequestId } from "../protocol/id.ts";
import type { Environment } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";
import { tryLock } from "./file-lock.ts";

/**
 * Waits for an answer and hands it to `deliver`, under a lock that keeps other collectors out. The answer is removed
 * only once `deliver` has returned. A timeout leaves the request in place.
 */
export async function collect(
  id: string,
  seconds: number,
  env: Environment,
  deliver?: (answer: Answer) => void | Promise<void>,
  signal?: AbortSignal,
): Promise<Answer> {
  if (!isRequestId(id)) {
    throw new OvviError(
      "usage",
      `${JSON.stringify(shorten(id, 60))} is not a request id; \`ovvi --detach <command>\` prints one`,
    );
  }
  const gone = new OvviError(
    "bad_argument",
    `there is no request ${id} on this machine; an answer is collected once, within 24 hours, and goes if ~/.cache/ovvi is deleted`,
  );
  const files = RequestFiles.find(homeFolder(env), id);
  if (!files) throw gone;
  let unlock = undefined as (() => void) | undefined;
  const over = (): boolean => {
    if (signal?.aborted || !files.exists()) return true;
    unlock = files.isAnswered() ? tryLock(files.path("lock")) : undefined;
    return unlock !== undefined;
  };
  await poll(over, seconds * 1000, performance.now());
  if (!unlock) {
    if (!files.exists()) throw gone;
    throw new OvviError("timeout", `the request ${waitingReason(files)}; it stands, so run \`ovvi wait ${id}\` again`);
  }
  try {
    // Another collector may have finished between the check and the lock.
    const answer = files.isAnswered() ? files.readAnswer() : undefined;
    if (answer) await deliver?.(answer);
    files.removeCollected();
    if (!answer) throw gone;
    return answer;
  } finally {
    unlock();
  }
}

function waitingReason(files: RequestFiles): string {
  if (files.isAnswered()) return "has an answer that another `wait` is printing";
  return files.isTaken() ? "has no answer yet" : "is still queued, as no listener has come";
}
