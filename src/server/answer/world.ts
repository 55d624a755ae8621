import { WHOLE } from "../../session/layout.ts";
import type { PaneView, SpaceView } from "../api/space-view.ts";
import type { SessionView, Snapshot, World } from "../api/world.ts";
import type { Shown } from "./shown.ts";

/** Filters the world down to the open items, their reviews' cards, the agents that are news, and their machines. */
export async function* answerWorld(snapshots: AsyncIterable<Snapshot>, shown: Shown): AsyncGenerator<Snapshot> {
  const had = new Set<string>();
  for await (const { world, sessions: all } of snapshots) {
    const sessions = all.map((whole) => ({ ...whole, spaces: reviewCards(whole, world, shown) }));
    const withCards = sessions.filter(({ spaces }) => spaces.length > 0);
    for (const { session } of withCards) had.add(JSON.stringify(session));
    // A session whose last card has gone is sent empty.
    const sent = sessions.filter(({ session }) => had.has(JSON.stringify(session)));
    yield { world: shownParts(world, withCards, shown), sessions: sent };
  }
}

function shownParts(world: World, withCards: SessionView[], shown: Shown): World {
  const { build, elsewhere, pending, kept, machines, drafts, gaps, otherListeners, quickReplies } = world;
  const [agents, strays] = [shown.agents.among(world.agents), world.strays.filter(({ limited }) => limited)];
  const missed = world.missed.map((one) => ({ ...one, missed: { recipients: shown.recipientsOf(one) } }));
  const used = new Set([
    ...[...pending, ...missed].map(({ machineId }) => machineId),
    ...agents.map(({ machine }) => machine),
  ]);
  return {
    build,
    elsewhere,
    scope: "answer",
    pending,
    kept,
    otherListeners,
    pushTroubles: world.pushTroubles.map((one) => (one.listener ? { ...one, listener: "another listener" } : one)),
    quickReplies,
    drafts: drafts.filter(({ key }) => shown.holdsDraft(key)),
    gaps: gaps.map(({ gap }) => ({ machine: "A machine", gap })),
    machines: machines
      .filter(({ id, remote }) => !remote || used.has(id))
      .map((machine) => ({
        ...machine,
        reason: null,
        sessions: withCards.flatMap(({ session }) => (session.machine === machine.id ? session.session : [])),
      })),
    floats: [],
    notices: [],
    missed,
    agents,
    changes: {},
    strays,
    inbox: [],
    ports: [],
  };
}

/** Puts each review's card in a tab of its own, so that the device learns nothing of the panes around it. */
function reviewCards({ session, spaces }: SessionView, { pending }: World, shown: Shown): SpaceView[] {
  const askersOf = ({ agentIds, heldFor }: PaneView): string[] | undefined =>
    agentIds?.filter((agent) => pending.some(({ id, agentId }) => id === heldFor && agentId === agent));
  const tabs = spaces
    .flatMap((space) => space.tabs.flatMap((tab) => tab.panes))
    .filter((pane) => pane.iid && shown.card({ ...session, pane: pane.id }))
    .map((pane) => ({
      id: pane.id,
      label: pane.title,
      focused: false,
      panes: [{ ...pane, rect: WHOLE, back: false, focusIn: undefined, unlisted: undefined, agentIds: askersOf(pane) }],
    }));
  return tabs.length > 0 ? [{ id: "reviews", label: "", tabs }] : [];
}
