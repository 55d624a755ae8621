import type { RosterEntry } from "../../agents/roster.ts";
import { Changes } from "../../async/changes.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { Notice } from "../../attention/notices.ts";
import type { OtherListener } from "../../attention/other-listeners.ts";
import { parseLabel } from "../../cards/label.ts";
import type { Opening } from "../../cards/openings.ts";
import { type PaneSummary, summarizePane } from "../../cards/pane-summary.ts";
import type { ForwardedPort } from "../../forward/forwarded-ports.ts";
import { isElsewhere } from "../../forward/window-origin.ts";
import { machineEntry } from "../../listener/control/machines.ts";
import type { LinkState } from "../../machine/remote/fault.ts";
import { shorten } from "../../protocol/text.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";
import type { Rect } from "../../session/layout.ts";
import type { PaneRef, SessionRef } from "../../session/ref.ts";
import type { AgentStatus, Session, Space } from "../../session/session.ts";
import type { ChatView } from "../../store/chats.ts";
import type { Device } from "../../store/devices.ts";
import type { DraftSummary } from "../../store/drafts.ts";
import type { InboxEntry } from "../../store/inbox.ts";
import type { Float } from "../../view/float.ts";
import type { OpenServerContext, ServerContext } from "../context.ts";

const INBOX_SHOWN = 200;
const DRAFTS_SHOWN = 100;
const PENDING_SHOWN = 50;
/** These limits are in bytes. An update is one message, and one too large to send would stop the window for good. */
const [PENDING_ROOM, AGENTS_ROOM] = [MAX_LINE_BYTES / 2, MAX_LINE_BYTES / 8];
const [INBOX_TITLE, INBOX_BODY] = [300, 2000];

export interface PaneView extends PaneSummary {
  id: string;
  rect: Rect;
  agent?: string;
  status?: AgentStatus;
  /** Whether the card has replaced another, to which it can go back. */
  back: boolean;
  opening?: Opening;
  /** The scope that a card's comments belong to. */
  scope?: string;
  /** The id of the open review whose verdict is given on this card, as the card is now. */
  review?: string;
  /** This is set only for an agent that has the chat view. */
  chat?: { agent: string; view: ChatView };
  cols?: number;
  rows?: number;
  /** Whether the pane keeps its size when a window takes control of it. */
  keepsSize?: boolean;
  /** The multiplexer, such as `tmux`, that a click can switch to this pane. */
  focusIn?: string;
}

export interface TabView {
  id: string;
  label: string;
  focused: boolean;
  /** The pane that asked for this desk tab's cards. While that pane exists, the cards are drawn beside it. */
  beside?: PaneRef;
  panes: PaneView[];
}

export interface SpaceView {
  id: string;
  label: string;
  tabs: TabView[];
}

export interface MachineView {
  id: string;
  name: string;
  remote: boolean;
  state: LinkState;
  reason: string | null;
  sessions: string[];
}

/** Everything that a window shows, except the contents of sessions. */
export interface World {
  /** The build of the page that this listener serves. A page of another build reloads. */
  build: string;
  /** Whether the page was loaded from `window.origin`, so that its localhost is not the listener's. */
  elsewhere: boolean;
  scope: Device["scope"];
  floats: readonly Float[];
  notices: readonly Notice[];
  /** The oldest open items. */
  pending: PendingItem[];
  agents: RosterEntry[];
  drafts: DraftSummary[];
  inbox: (InboxEntry & { read: boolean })[];
  machines: MachineView[];
  ports: ForwardedPort[];
  /** The other listeners that hold pending items. */
  otherListeners: OtherListener[];
}

export type Update = Partial<World> | { session: SessionRef; spaces: SpaceView[] };

/** Yields the world and its changes. A slow page skips to the latest. A session comes before its machine lists it. */
export async function* watchWorld(
  context: OpenServerContext,
  build: string,
  signal: AbortSignal,
): AsyncGenerator<Update> {
  const { sessionIndex, view, notices, pending, remotes, store } = context;
  const changes = new Changes();
  for (const source of [
    sessionIndex,
    remotes,
    view.floats,
    notices,
    pending,
    store.inbox,
    store.drafts,
    context.roster,
    context.ports,
    context.otherListeners,
  ]) {
    source.changes.listen(() => changes.announce(), signal);
  }
  let inbox: World["inbox"] | undefined;
  store.inbox.changes.listen(() => {
    inbox = undefined;
  }, signal);
  let sentSpaces = new WeakSet<object>();
  for (const source of [context.chats, context.cardPlacer.openings, context.reviews.cards]) {
    source.changes.listen(() => {
      sentSpaces = new WeakSet();
      changes.announce();
    }, signal);
  }
  const sentParts = new Map<string, string>();
  let sentReviews = "";

  for await (const _ of changes.follow(signal)) {
    const machines = machinesOf(context);
    const reviews = pending
      .open()
      .flatMap(({ id, kind }) => (kind === "review" ? id : []))
      .join();
    if (reviews !== sentReviews) [sentSpaces, sentReviews] = [new WeakSet(), reviews];
    for (const session of machines.flatMap(({ id }) => sessionIndex.sessionsOf(id)?.all() ?? [])) {
      if (sentSpaces.has(session.spaces)) continue;
      sentSpaces.add(session.spaces);
      yield {
        session: { machine: session.machine.id, session: session.name },
        spaces: session.spaces.map((space) => spaceView(session, space, context)),
      };
    }
    const fresh = inbox === undefined;
    inbox ??= inboxOf(context);
    const rest: Omit<World, "inbox"> = {
      build,
      elsewhere: isElsewhere(context.origin),
      scope: "full",
      floats: view.floats.all(),
      notices: notices.all(),
      pending: itemsThatFit(pending.oldest(PENDING_SHOWN), PENDING_ROOM),
      agents: itemsThatFit(context.roster.entries(), AGENTS_ROOM),
      drafts: store.drafts.latest(DRAFTS_SHOWN),
      machines,
      otherListeners: context.otherListeners.holding(),
      ports: remotes.keepers().flatMap(({ machine }) => context.ports.of(machine.id)),
    };
    const changed = Object.entries(rest).filter(([part, value]) => {
      const before = sentParts.get(part);
      return sentParts.set(part, JSON.stringify(value)).get(part) !== before;
    });
    if (fresh || changed.length > 0) yield { ...Object.fromEntries(changed), ...(fresh && { inbox }) };
  }
}

/** Leaves out the largest items until the rest fit in `room` bytes. They are shown once others have gone. */
function itemsThatFit<T>(items: T[], room: number): T[] {
  const sized = items.map((item) => ({ item, bytes: Buffer.byteLength(JSON.stringify(item)) }));
  const kept = new Set<T>();
  let used = 0;
  for (const { item, bytes } of sized.sort((a, b) => a.bytes - b.bytes)) {
    used += bytes;
    if (used <= room) kept.add(item);
  }
  return items.filter((item) => kept.has(item));
}

function machinesOf({ local, remotes, sessionIndex }: ServerContext): MachineView[] {
  const remote = remotes.keepers().map((keeper) => ({ ...machineEntry(keeper.record, keeper), remote: true }));
  const own = { id: local.id, name: local.name, remote: false, state: "connected", reason: null } as const;
  return [own, ...remote].map(({ id, name, remote, state, reason }) => {
    const sessions = sessionIndex.sessionsOf(id)?.all() ?? [];
    return { id, name, remote, state, reason, sessions: sessions.map((session) => session.name) };
  });
}

function inboxOf({ store }: ServerContext): World["inbox"] {
  const unread = store.inbox.unread();
  return store.inbox.latest(INBOX_SHOWN).map((entry) => ({
    ...entry,
    title: shorten(entry.title, INBOX_TITLE),
    body: shorten(entry.body, INBOX_BODY),
    read: !unread.has(entry.id),
  }));
}

function spaceView(session: Session, space: Space, { cardPlacer, chats, reviews }: ServerContext): SpaceView {
  const tabs = space.tabs.map((tab) => ({
    ...tab,
    panes: tab.panes.map((pane) => {
      const { id, rect, agent, status, cols, rows } = pane;
      const summary = summarizePane(pane);
      const record = chats.of({ session, pane });
      const chat = record && { agent: record.agent, view: record.view };
      const { iid = "" } = summary;
      const [back, opening] = [cardPlacer.canGoBack(iid), cardPlacer.openings.of(iid)];
      const card = parseLabel(pane.label);
      return {
        ...summary,
        scope: card && reviews.cards.scopeOf(session.machine.id, card),
        review: card && reviews.cards.decidedOn(session.machine.id, card)?.id,
        chat,
        back,
        opening,
        id,
        rect,
        agent,
        status,
        cols,
        rows,
        keepsSize: session.keepsSize,
        focusIn: session.focus && session.kind,
      };
    }),
  }));
  return { ...space, tabs };
}
