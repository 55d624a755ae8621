import type { Coverage } from "../agents/coverage.ts";
import type { Keyboards } from "../agents/keyboards.ts";
import type { Messages } from "../agents/messages/messages.ts";
import type { MissedQuestions } from "../agents/messages/missed.ts";
import type { Agents } from "../agents/registry.ts";
import type { AnswerOf, PayloadOf, PendingKindName } from "../attention/kinds/table.ts";
import type { Notices } from "../attention/notices.ts";
import type { Notifier } from "../attention/notifier.ts";
import type { OtherListeners } from "../attention/other-listeners.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import type { Pusher } from "../attention/pusher.ts";
import type { CardPlacer } from "../cards/card-placer.ts";
import type { Catalogue } from "../cards/catalogue.ts";
import type { Desktop } from "../desktop/desktop.ts";
import type { ForwardedPorts } from "../forward/forwarded-ports.ts";
import type { MailboxFile } from "../machine/contract.ts";
import type { Installer } from "../plugins/installer.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { Ring } from "../protocol/ring.ts";
import type { AgentCards } from "../review/agent-cards.ts";
import type { CardOwners } from "../review/card-owners.ts";
import type { Reviews } from "../review/reviews.ts";
import type { BranchTotals } from "../review/totals/branch-totals.ts";
import type { Asker } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Drafts } from "../store/drafts.ts";
import type { EndedConversations } from "../tasks/ended.ts";
import type { Remembered } from "../tasks/remembered.ts";
import type { Tasks } from "../tasks/tasks.ts";
import type { UnstartedTasks } from "../tasks/unstarted.ts";
import type { View } from "../view/view.ts";
import type { CommandDescription } from "./description.ts";
import type { Health } from "./health.ts";

/** The services that every request to one listener shares. */
export interface Services {
  commands: readonly CommandDescription[];
  desktop: Desktop;
  notifier: Notifier;
  notices: Notices;
  pending: PendingItems;
  pusher: Pusher;
  otherListeners: OtherListeners;
  view: View;
  catalogue: Catalogue;
  cardPlacer: CardPlacer;
  cardOwners: CardOwners;
  agentCards: AgentCards;
  branchTotals: BranchTotals;
  agents: Agents;
  coverage: Coverage;
  keyboards: Keyboards;
  messages: Messages;
  missed: MissedQuestions;
  reviews: Reviews;
  tasks: Tasks;
  unstarted: UnstartedTasks;
  drafts: Drafts;
  ended: EndedConversations;
  remembered: Remembered;
  ports: ForwardedPorts;
  plugins: Plugins;
  installer: Installer;
  sessionIndex: SessionIndex;
  health(): Health;
}

export interface CommandContext extends Services {
  asker: Asker;
  /** The sessions of the asker's machine, and of no other machine. */
  sessions: Sessions;
  input?: MailboxFile;
  request: {
    id: string;
    /** When the request was made, as ISO text. */
    time: string;
    /** The request waited in the mailbox for a listener. */
    late: boolean;
    /** The caller has been told that the request will not be lost. */
    detached: boolean;
    /** An earlier run of the listener took the request. */
    resumed: boolean;
    /** The request's ring, with the pane in which its caller was found. */
    ring: Ring;
  };
  /** Throws if the caller has given up. Call it after any long wait, before the command starts anything more. */
  checkCaller(): void;
  /** Gives this request's slot to other requests. Call it when the rest of the command will take long. */
  stepAside(): void;
  /** Steps aside, and waits for the person for as long as the caller does. Throws `declined` or `timeout`. */
  askPerson<Name extends PendingKindName>(
    kind: Name,
    payload: PayloadOf<Name>,
    options?: AskOptions,
  ): Promise<AnswerOf<Name>>;
  /** Leaves the request open on its machine, for every listener. The command must return what this returns. */
  leaveOpen<Name extends "question" | "review">(kind: Name, payload: PayloadOf<Name>): object;
}

export interface AskOptions {
  /** Text that a window can fetch. It is never stored or put in a notification. */
  attachment?: string;
  /** Keeps the item open this long, whether or not the caller still waits. */
  standsMs?: number;
}
