import { readdirSync } from "node:fs";
import { type Answer, jsonLine } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { isRequestId } from "../protocol/id.ts";
import { DETACHED_LIFETIME_MS, MAX_QUEUED } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import { type Environment, MAILBOXES, mailboxFolder } from "../protocol/paths.ts";
import { shorten } from "../protocol/text.ts";
import { traitsOf } from "../protocol/traits.ts";
import { Call, type OutgoingRequest } from "./call.ts";
import { homeFolder, hostName } from "./host.ts";
import { poll } from "./poll.ts";
import { readPresence } from "./presence.ts";
import { RequestFiles } from "./request-files.ts";

const LIFETIME_S = DETACHED_LIFETIME_MS / 1000;

export interface Detached {
  id: string;
  /** No listener has taken it yet, and it waits in the mailbox for one. */
  queued: boolean;
}

/** Posts a request whose answer is collected later. */
export async function detach(request: OutgoingRequest, env: Environment): Promise<Detached> {
  const stays = traitsOf(request.argv[0]).mayQueue;
  const absent = stays && readPresence(homeFolder(env), hostName()).length === 0;
  const call = new Call(
    {
      ...request,
      // Only a listener could say whether it serves the desk unasked, and the request must not be lost for that.
      pane: request.pane ?? (absent && !env.HERDR_PANE_ID ? DESK : undefined),
      timeout: Math.min(request.timeout ?? LIFETIME_S, LIFETIME_S),
      detached: absent ? "queued" : "1",
    },
    env,
  );
  try {
    const queued = !(await call.taken(stays));
    if (queued) checkRoom(call.files, env);
    return { id: call.files.id, queued };
  } catch (error) {
    call.files.remove();
    throw error;
  }
}

/** Posts a notification that nobody waits for, and that the listener delays or merges sooner than refuse. */
export function leave(request: OutgoingRequest, env: Environment): string {
  const pane = request.pane ?? (env.HERDR_PANE_ID ? undefined : DESK);
  const { files } = new Call({ ...request, pane, timeout: LIFETIME_S, detached: "left" }, env);
  checkRoom(files, env);
  return files.id;
}

/** Running out of time leaves the request standing. */
export async function collect(id: string, seconds: number, env: Environment, signal?: AbortSignal): Promise<Answer> {
  if (!isRequestId(id)) {
    throw new OvviError(
      "usage",
      `${JSON.stringify(shorten(id, 60))} is not a request id; \`ovvi --detach <command>\` prints one`,
    );
  }
  const files = RequestFiles.find(homeFolder(env), id);
  const over = (): boolean => !files?.exists() || files.isAnswered() || signal?.aborted === true;
  await poll(over, seconds * 1000, performance.now());
  if (!files?.exists()) {
    throw new OvviError(
      "bad_argument",
      `there is no request ${id} on this machine; an answer is collected once, within 24 hours`,
    );
  }
  if (signal?.aborted || !files.isAnswered()) {
    const state = files.isTaken() ? "has no answer yet" : "is still queued, as no listener has come";
    throw new OvviError("timeout", `the request ${state}; it stands, so run \`ovvi wait ${id}\` again`);
  }
  const answer = files.readAnswer();
  files.remove();
  return answer;
}

export function detachedAnswer({ id, queued }: Detached, json: boolean): Answer {
  const stderr = queued ? "ovvi: no listener took it, so it is queued for up to 24 hours\n" : "";
  return { code: 0, stdout: json ? jsonLine({ id, queued }) : `${id}\n`, stderr };
}

function checkRoom(files: RequestFiles, env: Environment): void {
  const waiting = MAILBOXES.flatMap((mailbox) => namesIn(mailboxFolder(homeFolder(env), mailbox)));
  if (waiting.filter((name) => name.endsWith(".req")).length <= MAX_QUEUED || !files.withdraw()) return;
  files.remove();
  throw new OvviError("no_ovvi", `no listener takes requests, and ${MAX_QUEUED} are queued already`);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
