import { onAbort } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import type { Cue, Sight, Viewer, Windows } from "../../view/windows.ts";
import type { Banner, WindowApi } from "./contract.ts";

/** A browser freezes tabs in the background. If this one says nothing in time, the desktop notifies instead. */
const BANNER_DEADLINE_MS = 1500;
/** A frozen page has no use for more. */
const MAX_UNSENT_CUES = 100;

/** Makes one page a viewer: what it sees comes in, and cues go out. */
export function attendance(windows: Windows): Pick<WindowApi["window"], "attend" | "posted"> {
  const awaited = new Map<number, (posted: boolean) => void>();
  let lastBanner = 0;

  async function hear(viewer: Viewer, sights: AsyncIterable<Sight> | undefined): Promise<void> {
    for await (const sight of sights ?? []) windows.update(viewer, sight);
  }

  return {
    attend(sight, signal, sights) {
      const cues = new Queue<Cue | Banner>();
      const cue = (cue: Cue | Banner): void => {
        if (cues.length < MAX_UNSENT_CUES) cues.push(cue);
      };
      const viewer: Viewer = {
        sight,
        cue,
        banner(message, at) {
          const id = ++lastBanner;
          const { promise, resolve } = Promise.withResolvers<boolean>();
          const timer = setTimeout(resolve, BANNER_DEADLINE_MS, false);
          awaited.set(id, resolve);
          cue({ ...message, cue: "banner", id, at, until: Date.now() + BANNER_DEADLINE_MS });
          return promise.finally(() => {
            clearTimeout(timer);
            awaited.delete(id);
          });
        },
      };
      windows.enter(viewer, signal);
      onAbort(signal, () => cues.end());
      hear(viewer, sights).catch((error: unknown) => cues.end(error));
      return cues;
    },
    posted: async ({ banner }) => awaited.get(banner)?.(true),
  };
}
