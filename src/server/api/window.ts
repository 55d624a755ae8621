import { onAbort } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import type { OpenWindow, WindowEvent, WindowState, Windows } from "../../view/windows.ts";
import type { NotificationEvent, WindowApi } from "./contract.ts";

/** A browser freezes background tabs. If the page does not confirm in this time, the desktop notifies instead. */
const POSTING_DEADLINE_MS = 1500;
/** A frozen page reads no events, so any beyond this number are dropped. */
const MAX_UNSENT_EVENTS = 100;

/** Registers a page as an open window, which sends its state and receives events. */
export function windowStateApi(windows: Windows): Pick<WindowApi["window"], "connect" | "posted"> {
  const awaited = new Map<number, (posted: boolean) => void>();
  let lastId = 0;

  async function hear(window: OpenWindow, states: AsyncIterable<WindowState> | undefined): Promise<void> {
    for await (const state of states ?? []) windows.update(window, state);
  }

  return {
    connect(state, signal, states) {
      const events = new Queue<WindowEvent | NotificationEvent>();
      const send = (event: WindowEvent | NotificationEvent): void => {
        if (events.length < MAX_UNSENT_EVENTS) events.push(event);
      };
      const window: OpenWindow = {
        state,
        send,
        postNotification(message, at, agentId) {
          const id = ++lastId;
          const { promise, resolve } = Promise.withResolvers<boolean>();
          const timer = setTimeout(resolve, POSTING_DEADLINE_MS, false);
          awaited.set(id, resolve);
          send({ ...message, type: "notification", id, at, agentId, until: Date.now() + POSTING_DEADLINE_MS });
          return promise.finally(() => {
            clearTimeout(timer);
            awaited.delete(id);
          });
        },
      };
      windows.enter(window, signal);
      onAbort(signal, () => events.end());
      hear(window, states).catch((error: unknown) => events.end(error));
      return events;
    },
    posted: async ({ id }) => awaited.get(id)?.(true),
  };
}
