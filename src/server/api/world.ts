import type { MissedQuestion } from "../../agents/messages/missed.ts";
import type { MessageView, ReachableAgent } from "../../agents/messages/views.ts";
import { Changes } from "../../async/changes.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { Notice } from "../../attention/notices.ts";
import { allPushTroubles, type OtherListener } from "../../attention/other-listeners.ts";
import type { ForwardedPort } from "../../forward/forwarded-ports.ts";
import { isElsewhere } from "../../forward/window-origin.ts";
import { machineEntry } from "../../listener/control/machines.ts";
import type { LinkState } from "../../machine/remote/fault.ts";
import type { Gap } from "../../protocol/agent-state.ts";
import type { ShownPushTrouble } from "../../protocol/push-words.ts";
import { shorten } from "../../protocol/text.ts";
import type { Totals } from "../../review/totals/count.ts";
import { MAX_LINE_BYTES } from "../../rpc/frames.ts";
import { type SessionRef, sessionRef } from "../../session/ref.ts";
import type { Device } from "../../store/devices.ts";
import type { DraftSummary } from "../../store/drafts.ts";
import type { InboxEntry } from "../../store/inbox.ts";
import type { Float } from "../../view/float.ts";
import type { OpenServerContext, ServerContext } from "../context.ts";
import { type SpaceView, spaceView } from "./space-view.ts";

const INBOX_SHOWN = 200;
const DRAFTS_SHOWN = 100;
const PENDING_SHOWN = 50;
/** These limits are in bytes. An update is one message, and one too large to send would stop the window for good. */
const [PENDING_ROOM, AGENTS_ROOM, LEFT_ROOM] = [MAX_LINE_BYTES / 2, MAX_LINE_BYTES / 4, MAX_LINE_BYTES / 32];
const [INBOX_TITLE, INBOX_BODY] = [300, 2000];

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
  /** The answers that their machine has not yet been able to take. */
  kept: Pick<PendingItem, "id" | "source" | "agentId">[];
  /** The questions that nobody answered in time, oldest first. */
  missed: MissedQuestion[];
  agents: ReachableAgent[];
  /** What each agent's branch changes against its base, by the agent's id. What is not known has no entry. */
  changes: Record<string, Totals>;
  /** The undelivered messages whose agent has gone. */
  strays: MessageView[];
  quickReplies: string[];
  drafts: DraftSummary[];
  inbox: (InboxEntry & { agentId: string | null; read: boolean })[];
  machines: MachineView[];
  /** The machines, by name, whose agents the listener cannot see as they are now. */
  gaps: { machine: string; gap: Gap }[];
  ports: ForwardedPort[];
  /** The other listeners that hold items which only they can answer. */
  otherListeners: OtherListener[];
  pushTroubles: ShownPushTrouble[];
}

export interface SessionView {
  session: SessionRef;
  spaces: SpaceView[];
}

export interface Snapshot {
  world: World;
  sessions: SessionView[];
}

/** Yields the world whenever it may have changed. A slow page skips to the latest. */
export async function* watchWorld(
  context: OpenServerContext,
  build: string,
  signal: AbortSignal,
): AsyncGenerator<Snapshot> {
  const { sessionIndex, view, notices, pending, remotes, store, agents, messages, coverage, ports, otherListeners } =
    context;
  const changes = new Changes();
  const sources = [sessionIndex, remotes, view.floats, notices, pending, messages, coverage, ports, otherListeners];
  for (const source of [
    ...sources,
    store.inbox,
    store.drafts,
    context.branchTotals,
    context.remembered,
    context.pusher,
  ])
    source.changes.listen(() => changes.announce(), signal);
  let inbox: World["inbox"] | undefined;
  store.inbox.changes.listen(() => {
    inbox = undefined;
  }, signal);
  let spaceViews = new WeakMap<object, SpaceView[]>();
  for (const source of [agents.chats, context.cardPlacer.openings, context.cardOwners, context.reviews.scopes]) {
    source.changes.listen(() => {
      spaceViews = new WeakMap();
      changes.announce();
    }, signal);
  }
  const sizes = new WeakMap<object, number>();
  let shownReviews = "";

  for await (const _ of changes.follow(signal)) {
    const machines = machinesOf(context);
    const reviews = pending
      .open()
      .flatMap(({ id, kind }) => (kind === "review" ? id : []))
      .join();
    if (reviews !== shownReviews) [spaceViews, shownReviews] = [new WeakMap(), reviews];
    const sessions = machines
      .flatMap(({ id }) => sessionIndex.sessionsOf(id)?.all() ?? [])
      .map((session) => {
        const spaces =
          spaceViews.get(session.spaces) ?? session.spaces.map((space) => spaceView(session, space, context));
        spaceViews.set(session.spaces, spaces);
        return { session: sessionRef(session), spaces };
      });
    inbox ??= inboxOf(context);
    const world: World = {
      build,
      elsewhere: isElsewhere(context.origin),
      scope: "full",
      floats: structuredClone(view.floats.all()),
      notices: notices.all(),
      pending: itemsThatFit(pending.oldest(PENDING_SHOWN), PENDING_ROOM, sizes),
      kept: pending
        .kept()
        .slice(0, PENDING_SHOWN)
        .map(({ id, source, agentId }) => ({ id, source, agentId })),
      missed: itemsThatFit(context.missed.all().slice(-PENDING_SHOWN), LEFT_ROOM, sizes),
      agents: itemsThatFit(messages.agents(), AGENTS_ROOM, sizes),
      changes: context.branchTotals.byAgent(),
      strays: itemsThatFit(messages.strays(), LEFT_ROOM, sizes),
      quickReplies: context.remembered.quickReplies,
      drafts: store.drafts.latest(DRAFTS_SHOWN),
      inbox,
      machines,
      gaps: machines.flatMap(({ id, name: machine }) => {
        const gap = coverage.gapOf(id);
        return gap ? { machine, gap } : [];
      }),
      otherListeners: otherListeners.holding(),
      pushTroubles: allPushTroubles(context),
      ports: structuredClone(remotes.keepers().flatMap(({ machine }) => ports.of(machine.id))),
    };
    yield { world, sessions };
  }
}

/** Leaves out the largest items until the rest fit in `room` bytes. They are shown once others have gone. */
function itemsThatFit<T extends object>(items: T[], room: number, sizes: WeakMap<object, number>): T[] {
  for (const item of items) if (!sizes.has(item)) sizes.set(item, Buffer.byteLength(JSON.stringify(item)));
  const sized = items.map((item) => ({ item, bytes: sizes.get(item) ?? 0 }));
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
