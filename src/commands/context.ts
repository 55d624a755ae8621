import type { Chats } from "../agents/chats.ts";
import type { Notifier } from "../attention/notifier.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import type { Catalogue } from "../cards/catalogue.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { MailboxFile, Slot } from "../machine/contract.ts";
import type { Installer } from "../plugins/installer.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { Asker } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Questions } from "../store/questions.ts";
import type { View } from "../view/view.ts";
import type { CommandDescription } from "./description.ts";
import type { Health } from "./health.ts";

/** What is the same for every request to one listener. */
export interface Services {
  commands: readonly CommandDescription[];
  desktop: Desktop;
  notifier: Notifier;
  view: View;
  catalogue: Catalogue;
  cardPlacer: CardPlacer;
  questions: Questions;
  chats: Chats;
  plugins: Plugins;
  installer: Installer;
  sessionIndex: SessionIndex;
  health(): Health;
}

export interface CommandContext extends Services {
  asker: Asker;
  /** Those of the asker's machine, and no other's. */
  sessions: Sessions;
  input?: MailboxFile;
  request: Slot & {
    json: boolean;
    /** When its caller stops waiting, in milliseconds since 1970. */
    deadline: number;
    /** It waited in the mailbox for a listener. */
    late: boolean;
    /** Its caller has been told that it will not be lost. */
    mustDeliver: boolean;
  };
  /** For waiting on the person. It holds up no other request, and `signal` aborts when the caller has given up. */
  waiting<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}
