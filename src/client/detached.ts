import { type Answer, jsonLine } from "../protocol/answer.ts";
import { DETACHED_LIFETIME_MS } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import type { Environment } from "../protocol/paths.ts";
import { traitsOf } from "../protocol/traits.ts";
import { Call, type OutgoingRequest } from "./call.ts";
import { homeFolder, hostName } from "./host.ts";
import { readPresence } from "./presence.ts";
import { refuseIfFull } from "./queue.ts";

const LIFETIME_S = DETACHED_LIFETIME_MS / 1000;

export interface Detached {
  id: string;
  /** Whether the request still waits in the mailbox for a listener to take it. */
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
    if (queued) refuseIfFull(homeFolder(env), call.files);
    return { id: call.files.id, queued };
  } catch (error) {
    call.files.remove();
    throw error;
  }
}

export function detachedAnswer({ id, queued }: Detached, json: boolean): Answer {
  const stderr = queued ? "ovvi: no listener took it, so it is queued for up to 24 hours\n" : "";
  return { code: 0, stdout: json ? jsonLine({ id, queued }) : `${id}\n`, stderr };
}
