import type { SessionIndex } from "../session/session-index.ts";
import { Floats } from "./floats.ts";
import { Windows } from "./windows.ts";

/** What the person sees. It is the listener's, so every window shows the same. */
export class View {
  readonly windows = new Windows();
  readonly floats = new Floats();

  constructor(sessionIndex: SessionIndex, signal: AbortSignal) {
    sessionIndex.changes.listen(() => this.floats.deleteWhere((at) => sessionIndex.hasClosed(at)), signal);
  }
}
