import type { SessionIndex } from "../session/session-index.ts";
import type { Store } from "../store/store.ts";
import { Floats } from "./floats.ts";
import { Windows } from "./windows.ts";

/** What the person sees. The listener holds this state, so every window shows the same. */
export class View {
  readonly windows = new Windows();
  readonly floats: Floats;

  constructor(sessionIndex: SessionIndex, store: Store, signal: AbortSignal) {
    this.floats = new Floats(sessionIndex, {
      read: () => store.setting("floats"),
      write: (text) => void store.writer.write("the floats", () => store.remember("floats", text)),
    });
    sessionIndex.changes.listen(() => this.floats.dropClosed(), signal);
  }
}
