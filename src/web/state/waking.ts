import { pause } from "../../async/abort.ts";

/** How long a connection has to show a sign of life, once the page has woken. */
const SILENCE_MS = 1500;

/** Calls `wake` whenever the page comes back into view or its network returns. */
export function onWaking(wake: () => void, signal?: AbortSignal): void {
  document.addEventListener("visibilitychange", () => document.hidden || wake(), { signal });
  addEventListener("pageshow", (event) => (event as PageTransitionEvent).persisted && wake(), { signal });
  addEventListener("online", wake, { signal });
}

/**
 * A phone that slept or changed networks can hold a socket that is open but dead, and takes minutes to notice. So when
 * the page wakes, this function sends a ping and closes the socket if nothing arrives.
 */
export function dropIfDeadOnWaking(socket: WebSocket, ping: () => void): void {
  const closed = new AbortController();
  let signs = 0;
  for (const type of ["open", "message"]) socket.addEventListener(type, () => signs++);
  socket.addEventListener("close", () => closed.abort());
  onWaking(async () => {
    const before = signs;
    ping();
    if (!(await pause(SILENCE_MS, closed.signal)) || signs > before || document.hidden) return;
    socket.close();
    // The browser's own close event would wait for the other end to agree.
    socket.dispatchEvent(new CloseEvent("close"));
  }, closed.signal);
}
