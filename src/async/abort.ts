/** Runs `action` when `signal` aborts, or at once if it has already aborted. */
export function onAbort(signal: AbortSignal | undefined, action: () => void): { cancel(): void } {
  if (signal?.aborted) action();
  else signal?.addEventListener("abort", action, { once: true });
  return { cancel: () => signal?.removeEventListener("abort", action) };
}

export function aborted(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => onAbort(signal, resolve));
}

/** Waits `ms`, or until `signal` aborts. Returns false if it aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      watching.cancel();
      resolve(true);
    }, ms);
    const watching = onAbort(signal, () => {
      clearTimeout(timer);
      resolve(false);
    });
  });
}
