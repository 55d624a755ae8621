import { WHOLE } from "../../session/layout.ts";
import type { SessionRef } from "../../session/ref.ts";
import type { SpaceView, Update, World } from "../api/world.ts";
import type { Shown } from "./shown.ts";

interface SessionView {
  session: SessionRef;
  spaces: SpaceView[];
}

/** Filters the world's updates down to the open items, the cards of their reviews, and those items' machines. */
export async function* answerWorld(updates: AsyncIterable<Update>, shown: Shown): AsyncGenerator<Update> {
  const world: Partial<World> = {};
  const sessions = new Map<string, SessionView>();
  const sent = new Map<string, string>();
  function isNews(key: string, value: unknown): boolean {
    const before = sent.get(key);
    return sent.set(key, JSON.stringify(value)).get(key) !== before;
  }

  for await (const update of updates) {
    if ("spaces" in update) sessions.set(JSON.stringify(update.session), update);
    else Object.assign(world, update);
    if (!world.machines) continue;
    const withCards: SessionRef[] = [];
    for (const [key, whole] of sessions) {
      const spaces = reviewCards(whole, shown);
      if (spaces.length > 0) withCards.push(whole.session);
      if ((spaces.length > 0 || sent.has(key)) && isNews(key, spaces)) yield { session: whole.session, spaces };
    }
    const changed = Object.entries(shownParts(world, withCards, shown)).filter(([part, value]) => isNews(part, value));
    if (changed.length > 0) yield Object.fromEntries(changed);
  }
}

function shownParts(world: Partial<World>, withCards: SessionRef[], shown: Shown): Partial<World> {
  const { build, elsewhere, pending = [], machines = [], drafts = [] } = world;
  return {
    build,
    elsewhere,
    scope: "answer",
    pending,
    drafts: drafts.filter(({ key }) => shown.holdsDraft(key)),
    machines: machines
      .filter(({ id, remote }) => !remote || pending.some(({ machineId }) => machineId === id))
      .map((machine) => ({
        ...machine,
        reason: null,
        sessions: withCards.flatMap((ref) => (ref.machine === machine.id ? ref.session : [])),
      })),
  };
}

/** Puts each review's card in a tab of its own, so that the device learns nothing of the panes around it. */
function reviewCards({ session, spaces }: SessionView, shown: Shown): SpaceView[] {
  const tabs = spaces
    .flatMap((space) => space.tabs.flatMap((tab) => tab.panes))
    .filter((pane) => pane.iid && shown.card({ ...session, pane: pane.id }))
    .map((pane) => ({
      id: pane.id,
      label: pane.title,
      focused: false,
      panes: [{ ...pane, rect: WHOLE, back: false, focusIn: undefined }],
    }));
  return tabs.length > 0 ? [{ id: "reviews", label: "", tabs }] : [];
}
