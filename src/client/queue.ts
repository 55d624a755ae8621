import { OvviError } from "../protocol/errors.ts";
import { requestIdOf } from "../protocol/id.ts";
import { MAX_QUEUED } from "../protocol/limits.ts";
import { mailboxFolder } from "../protocol/paths.ts";
import { secondsOf } from "../protocol/ring.ts";
import { namesIn } from "./files.ts";
import { isThisHost, Posted } from "./posted.ts";
import { RequestFiles } from "./request-files.ts";

/** Each kind has a limit of its own, so that notifications crowd out no question. */
type Kind = "questions" | "notifications";

/**
 * Withdraws `newest` and throws if the queue that it has joined is full. No other request makes way, because its caller
 * has had exit 0. Each mailbox has a queue of its own, so that a sandbox crowds out nobody outside it.
 */
export function refuseIfFull(home: string, newest: RequestFiles): void {
  const { mailbox } = newest;
  const ids = namesIn(mailboxFolder(home, mailbox)).flatMap((name) => requestIdOf(name) ?? []);
  if (ids.length <= MAX_QUEUED) return;
  const queue = Map.groupBy(ids, (id) => kindOf(home, new Posted(home, { mailbox, id })));
  for (const id of queue.get("expired") ?? []) {
    const files = new RequestFiles(home, mailbox, id);
    if (id !== newest.id && files.withdraw()) files.remove();
  }
  for (const kind of ["questions", "notifications"] as const) {
    const queued = queue.get(kind) ?? [];
    if (queued.length > MAX_QUEUED && queued.includes(newest.id) && newest.withdraw())
      throw new OvviError("no_ovvi", `no listener takes requests, and ${MAX_QUEUED} ${kind} are queued already`);
  }
}

/** Returns undefined for another host's request, and for a request whose caller is still waiting. */
function kindOf(home: string, request: Posted): Kind | "expired" | undefined {
  const [age, ring] = [request.ageIfDue(), request.ring()];
  if (age === undefined) return "expired";
  if (!ring?.detached || !isThisHost(home, ring)) return undefined;
  if (age / 1000 > (secondsOf(ring.timeout) ?? Infinity)) return "expired";
  return request.traits().asksPerson ? "questions" : "notifications";
}
