import type { Chats } from "../agents/chats.ts";
import type { Keyboards } from "../agents/keyboards.ts";
import type { Roster } from "../agents/roster.ts";
import type { AnswerOf, PayloadOf, PendingKindName } from "../attention/kinds/table.ts";
import type { Notices } from "../attention/notices.ts";
import type { Notifier } from "../attention/notifier.ts";
import type { OtherListeners } from "../attention/other-listeners.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import type { Catalogue } from "../cards/catalogue.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { ForwardedPorts } from "../forward/forwarded-ports.ts";
import type { MailboxFile } from "../machine/contract.ts";
import type { Installer } from "../plugins/installer.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { Reviews } from "../review/reviews.ts";
import type { Asker } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Sessions } from "../session/sessions.ts";
import type { View } from "../view/view.ts";
import type { CommandDescription } from "./description.ts";
import type { Health } from "./health.ts";

/** What is the same for every request to one listener. */
export interface Services {
  commands: readonly CommandDescription[];
  desktop: Desktop;
  notifier: Notifier;
  notices: Notices;
  pending: PendingItems;
  otherListeners: OtherListeners;
  view: View;
  catalogue: Catalogue;
  cardPlacer: CardPlacer;
  chats: Chats;
  keyboards: Keyboards;
  roster: Roster;
  reviews: Reviews;
  ports: ForwardedPorts;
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
  request: {
    id: string;
    /** When it was made, as ISO text. */
    time: string;
    /** It waited in the mailbox for a listener. */
    late: boolean;
    /** Its caller has been told that it will not be lost. */
    detached: boolean;
    /** An earlier run of the listener took it. */
    resumed: boolean;
    /** It says that an agent cannot go on without the person. */
    urgent: boolean;
  };
  /** Throws when the caller has given up. It belongs between any long wait and the next thing that the command starts. */
  checkCaller(): void;
  /** Lets other requests have this one's turn, because the rest of it will take long. */
  stepAside(): void;
  /** Steps aside, and waits for the person for as long as the caller does. Throws `declined` or `timeout`. */
  askPerson<Name extends PendingKindName>(
    kind: Name,
    payload: PayloadOf<Name>,
    options?: AskOptions,
  ): Promise<AnswerOf<Name>>;
}

export interface AskOptions {
  /** Text that a window can fetch. It is never stored or put in a notification. */
  attachment?: string;
  /** Keeps the item open this long, whether or not the caller still waits. */
  standsMs?: number;
  /** The person is looking already, so no notification is sent. */
  quiet?: boolean;
  /** Of the notification's rate limit, if not the asker's. */
  key?: string;
  /** What the command knows better of who asks. */
  asker?: Partial<Asker>;
}
