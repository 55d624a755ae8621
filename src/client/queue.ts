import { errorAnswer } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { requestIdOf } from "../protocol/id.ts";
import { MAX_QUEUED } from "../protocol/limits.ts";
import { mailboxFolder } from "../protocol/paths.ts";
import { secondsOf } from "../protocol/ring.ts";
import { namesIn } from "./files.ts";
import { isThisHost, Posted } from "./posted.ts";
import { RequestFiles } from "./request-files.ts";

/** A full queue drops the requests of the lowest urgency first. */
const URGENCY = { expired: 0, notification: 1, question: 2 };

interface QueueEntry {
  id: string;
  urgency: number;
  posted: number;
}

/**
 * Trims the queue that `newest` has joined to its limit, and throws if `newest` itself is dropped. Each mailbox has a
 * queue of its own, so that a sandbox crowds out nobody outside it.
 */
export function makeRoom(home: string, newest: RequestFiles): void {
  const { mailbox } = newest;
  const ids = namesIn(mailboxFolder(home, mailbox)).flatMap((name) => requestIdOf(name) ?? []);
  if (ids.length <= MAX_QUEUED) return;
  const queue = ids.flatMap((id) => queued(home, new Posted(home, { mailbox, id })) ?? []);
  // Files written in the same moment have the same time, so the newest request is put last explicitly.
  for (const entry of queue) if (entry.id === newest.id) entry.posted = Infinity;
  // The oldest notification is dropped first, but the newest question, because callers count on accepted questions.
  queue.sort(
    (a, b) => a.urgency - b.urgency || (a.urgency === URGENCY.question ? b.posted - a.posted : a.posted - b.posted),
  );

  const full = new OvviError("no_ovvi", `no listener takes requests, and ${MAX_QUEUED} are queued already`);
  const dropped = new OvviError("no_ovvi", `no listener came, and it was dropped from a full queue of ${MAX_QUEUED}`);
  let refused = false;
  for (const [at, { id, urgency }] of queue.entries()) {
    if (urgency !== URGENCY.expired && queue.length - at <= MAX_QUEUED) break;
    const files = new RequestFiles(home, mailbox, id);
    if (!files.withdraw()) continue;
    if (id === newest.id) refused = true;
    if (id !== newest.id && urgency === URGENCY.notification) files.leaveAnswer(errorAnswer(dropped, false));
    else files.remove();
  }
  if (refused) throw full;
}

/** Returns undefined for another host's request, and for a request whose caller is still waiting. */
function queued(home: string, request: Posted): QueueEntry | undefined {
  const { id } = request;
  const posted = request.stats("req")?.mtimeMs ?? 0;
  const [age, ring] = [request.ageIfDue(), request.ring()];
  if (age === undefined) return { id, urgency: URGENCY.expired, posted };
  if (!ring?.detached || !isThisHost(home, ring)) return undefined;
  if (age / 1000 > (secondsOf(ring.timeout) ?? Infinity)) return { id, urgency: URGENCY.expired, posted };
  return { id, urgency: request.traits().asksPerson ? URGENCY.question : URGENCY.notification, posted };
}
