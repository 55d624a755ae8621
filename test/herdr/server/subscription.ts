import type { Socket } from "node:net";
import * as v from "valibot";
import { STATUSES } from "./agent.ts";
import type { Session } from "./session.ts";

const TICK_MS = 100;
const REPLAYED = Object.entries({
  workspace: "created updated metadata_updated renamed moved reordered closed focused",
  worktree: "created opened removed",
  tab: "created closed focused renamed moved",
  pane: "created closed updated focused moved exited agent_detected",
  layout: "updated",
}).flatMap(([noun, changes]) => changes.split(" ").map((change) => `${noun}.${change}`));

const Topic = v.variant("type", [
  v.object({ type: v.picklist(REPLAYED) }),
  v.object({
    type: v.picklist(["pane.agent_status_changed", "pane.scroll_changed"]),
    pane_id: v.string(),
    agent_status: v.nullish(v.picklist(STATUSES)),
  }),
]);
export const SubscribeParams = v.object({ subscriptions: v.array(Topic) });

/** Gives a topic's next event, if it has one. */
type Feed = () => object | undefined;

function replayFeed({ events }: Session, type: string): Feed {
  const kind = type.replace(".", "_");
  let seq = 0;
  return () => {
    const event = events.firstAfter(seq, (event) => event.kind === kind);
    seq = event?.seq ?? events.latest;
    return event && { data: { ...event.data, type: kind }, event: kind };
  };
}

function statusFeed({ events }: Session, paneId: string, status: string | null | undefined): Feed {
  let seq = events.latest;
  return () => {
    const event = events.firstAfter(
      seq,
      ({ kind, data }) =>
        kind === "pane_agent_status_changed" && data.pane_id === paneId && (!status || data.agent_status === status),
    );
    seq = event?.seq ?? events.latest;
    return event && { data: event.data, event: "pane.agent_status_changed" };
  };
}

function scrollFeed(session: Session, paneId: string): Feed {
  const pane = session.pane(paneId);
  let last = pane.terminal.scrollback;
  return () => {
    if (Bun.deepEquals(last, pane.terminal.scrollback)) return undefined;
    last = pane.terminal.scrollback;
    const data = { pane_id: pane.id, scroll: last, workspace_id: pane.tab.workspace.id };
    return { data, event: "pane.scroll_changed" };
  };
}

/** Sends each topic at most one event a tick, which is what lets a busy topic fall far behind. */
export function subscribe(session: Session, socket: Socket, id: string, topics: v.InferOutput<typeof Topic>[]) {
  const line = (message: object) => `${JSON.stringify(message)}\n`;
  const feeds: Feed[] = [];
  for (const [index, topic] of topics.entries()) {
    if (!("pane_id" in topic)) {
      feeds.push(replayFeed(session, topic.type));
      continue;
    }
    const pane = session.findPane(topic.pane_id);
    if (!pane) {
      const error = { code: "pane_not_found", message: `pane ${topic.pane_id} not found` };
      return void socket.end(line({ id: `${id}:sub:${index}:probe`, error }));
    }
    const scrolls = topic.type === "pane.scroll_changed";
    feeds.push(scrolls ? scrollFeed(session, pane.id) : statusFeed(session, pane.id, topic.agent_status));
  }

  const tick = () => {
    for (const feed of feeds) {
      const event = feed();
      if (event && socket.writable) socket.write(line(event));
    }
  };
  socket.write(line({ id, result: { type: "subscription_started" } }));
  tick();
  const ticking = setInterval(tick, TICK_MS);
  const end = () => socket.destroySoon();
  socket.on("data", end).on("end", end);
  socket.on("close", () => clearInterval(ticking));
}
