import type { RequestEvent } from "../machine/contract.ts";
import { DESK, isOnDesk, sessionNameOf } from "../protocol/pane.ts";
import type { Ring } from "../protocol/ring.ts";
import type { Target } from "../session/asker.ts";
import type { Pane, Session } from "../session/session.ts";
import type { Sessions } from "../session/sessions.ts";
import { timingOf } from "./deadline.ts";

/** The pane that a ring file names, if it is one of ours. herdr is asked afresh before the answer is no. */
export async function findRingingPane(
  ring: Ring,
  event: RequestEvent,
  sessions: Sessions,
  servesDesk: boolean,
): Promise<Target | undefined> {
  const id = ring.pane ?? (servesDesk ? DESK : undefined);
  if (id === undefined) return undefined;
  const session = isOnDesk(id) ? sessions.desk : await findSession(ring, event, sessions);
  const pane = session?.knownPane(id) ?? (await session?.readPane(id));
  if (session && pane) return { session, pane };
  // Its caller has left it with us, and its pane may have closed since.
  return timingOf(event).mustDeliver
    ? { session: sessions.desk, pane: sessions.desk.knownPane(DESK) as Pane }
    : undefined;
}

async function findSession(
  { socket, session = "default" }: Ring,
  event: RequestEvent,
  sessions: Sessions,
): Promise<Session | undefined> {
  if (socket === undefined) return sessions.named(session);
  // A pane's config folder can differ from ours, so its socket may be one that we did not find. But a sandboxed
  // process must not get us to write to a socket of its choice.
  if (event.mailbox === "sandbox" && !socket.endsWith("/herdr.sock")) return sessions.at(socket);
  return sessions.join({ name: sessionNameOf(socket) ?? "default", socket });
}
