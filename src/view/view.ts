import { Notices } from "../attention/notices.ts";
import { Prompts } from "../attention/prompts.ts";
import type { SessionIndex } from "../session/session-index.ts";
import { Floats } from "./floats.ts";
import { Windows } from "./windows.ts";

/** What the person sees. It is the listener's, so every window shows the same. */
export class View {
  readonly windows = new Windows();
  readonly floats = new Floats();
  readonly notices = new Notices();
  readonly prompts = new Prompts();

  constructor(sessionIndex: SessionIndex, signal: AbortSignal) {
    sessionIndex.changes.listen(() => {
      this.floats.deleteWhere((at) => sessionIndex.hasClosed(at));
      this.notices.deleteWhere(({ at, offer }) => offer && sessionIndex.hasClosed(at));
    }, signal);
    this.windows.changes.listen(() => {
      this.notices.deleteWhere(({ at, offer }) => offer && this.windows.showing(at).length > 0);
    }, signal);
  }
}
