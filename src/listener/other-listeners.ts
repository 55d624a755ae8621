import { onAbort } from "../async/abort.ts";
import type { Notification } from "../attention/notification.ts";
import type { OtherListener } from "../attention/other-listeners.ts";
import type { Machine } from "../machine/machine.ts";
import { PRESENCE_INTERVAL_MS } from "../protocol/limits.ts";
import type { ListenerContext } from "./context.ts";

const WATCHED_MS = 2000;

/** Polls a machine's other listeners: often while a window is in view, and otherwise only if this one is always on. */
export async function watchOtherListeners(
  machine: Machine,
  { services, config }: ListenerContext,
  signal: AbortSignal,
): Promise<void> {
  const { otherListeners, notifier, view } = services;
  const watched = (): boolean => view.windows.visible().length > 0;
  onAbort(signal, () => otherListeners.put(machine, []));
  while (!signal.aborted) {
    const wasWatched = watched();
    try {
      const others = wasWatched || config().name ? await machine.presence.others({}) : [];
      if (signal.aborted) return;
      for (const gone of otherListeners.put(machine, others)) {
        if (config().name && gone.waitingHere > 0) await notifier.send(strandedNotification(machine, gone));
      }
    } catch {
      // The link may be down, and the next look tries again.
    }
    const end = performance.now() + (wasWatched ? WATCHED_MS : PRESENCE_INTERVAL_MS);
    while (!signal.aborted && performance.now() < end && (wasWatched || !watched()))
      await view.windows.changes.next(signal, end - performance.now());
  }
}

/** A request runs at most once, so it stays with the listener that took it. The person can at least be told. */
function strandedNotification({ id, name }: Machine, { name: holder, waitingHere }: OtherListener): Notification {
  const what = waitingHere === 1 ? "1 request waits" : `${waitingHere} requests wait`;
  return {
    reason: "message",
    sender: { machineId: id, machine: name, session: "", pane: "", agent: null, confined: false, source: name },
    key: "other listeners",
    title: `${what} on ${holder || "another listener"}, which has gone to sleep or offline`,
    body: "Wake that computer to answer. New requests come here.",
    urgent: true,
  };
}
