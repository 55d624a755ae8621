import { expect, test } from "bun:test";
import { mergeSightings } from "../../src/agents/merge.ts";
import { Screens, stateWithoutHooks } from "../../src/agents/screen.ts";
import { seatsAfter } from "../../src/agents/seats.ts";
import { byUrgency, waits } from "../../src/protocol/agent-state.ts";

const session = { machine: { id: "m", name: "box" }, name: "work" };
const at = (pane) => ({ machine: "m", session: "work", pane });
const hooked = (id, state, more = {}) => ({
  id,
  changedAt: 0,
  record: {
    machine: "m",
    program: "claude",
    cwd: "/shop",
    state,
    text: "",
    seen: false,
    sender: { confined: false },
    ...more,
  },
});

function merged(agents, statuses = {}, items = []) {
  const panes = Object.entries(statuses).map(([id, status]) => ({
    target: { session, pane: { id, agent: "claude", cwd: "/shop", status } },
    program: "claude",
  }));
  return mergeSightings({
    hooked: agents,
    panes,
    screens: new Screens(() => {}),
    seats: seatsAfter(new Map(), agents),
    items,
  });
}
const brief = (views) => views.map(({ state, pane }) => `${state} ${pane?.pane}`);

test("what waits is first and oldest first, then who works, then who ended last", () => {
  const agents = [
    hooked("idle", "idle", { since: 1 }),
    hooked("done early", "done", { since: 2 }),
    hooked("failure seen", "failed", { since: 3, seen: true }),
    hooked("done late", "done", { since: 4 }),
    hooked("done seen", "done", { since: 4, seen: true }),
    hooked("works", "working", { since: 5 }),
    hooked("failed", "failed", { since: 6 }),
    hooked("asks late", "needs_you", { since: 9 }),
    hooked("asks early", "needs_you", { since: 7 }),
    hooked("question", "working", { since: 1 }),
  ];
  const question = {
    id: "q",
    agentId: "question",
    kind: "question",
    payload: { question: "?" },
    time: new Date(8).toISOString(),
  };
  const sorted = merged(agents, {}, [question]).sort(byUrgency);
  expect(sorted.filter(waits).map(({ id }) => id)).toEqual([
    "asks early",
    "question",
    "asks late",
    "done early",
    "done late",
    "failed",
  ]);
  expect(sorted.slice(6).map(({ id }) => id)).toEqual(["works", "done seen", "failure seen", "idle"]);
});

test("an agent that both hooks and herdr know is listed once, with the hooks' state", () => {
  const views = merged([hooked("a", "failed", { at: at("p1") })], { p1: "done", p2: "blocked" });
  expect(brief(views)).toEqual(["failed p1", "needs_you p2"]);
});

test("one whose hooks name no pane is listed once and given no pane, and hides no dialog", () => {
  const unplaced = [hooked("a", "working")];
  expect(brief(merged(unplaced, { p1: "working" }))).toEqual(["working undefined"]);
  expect(brief(merged(unplaced, { p1: "blocked" }))).toEqual(["working undefined", "needs_you p1"]);
});

test("a sandbox that claims a pane does not hide that pane's agent", () => {
  const boxed = hooked("boxed", "working", { at: at("p1"), sender: { confined: true } });
  expect(brief(merged([boxed], { p1: "blocked" }))).toEqual(["working p1", "needs_you p1"]);
});

test("a flood of agents from a sandbox leaves out only its own", () => {
  const flood = Array.from({ length: 300 }, (_, n) =>
    hooked(`${n}`, "idle", { updated: n + 1, sender: { confined: true } }),
  );
  const ids = merged([hooked("quiet", "idle", { updated: 0 }), ...flood]).map(({ id }) => id);
  expect([ids.length, ...ids.slice(0, 2)]).toEqual([201, "quiet", "100"]);
});

test("an agent that waits is the last to be left out", () => {
  const others = Array.from({ length: 300 }, (_, n) => hooked(`${n}`, "idle", { updated: n + 1 }));
  expect(merged([hooked("waits", "needs_you", { updated: 0 }), ...others])[0].id).toBe("waits");
});

test.each([
  ["unknown", "box", "idle"],
  ["unknown", "turn", "working"],
  ["unknown", "other", "starting"],
  ["idle", "dialog", "needs_you"],
  ["idle", "blank", "starting"],
  [undefined, undefined, "starting"],
])("where herdr says %s and the screen shows %s, the agent is %s", (status, shows, state) => {
  expect(stateWithoutHooks(status, shows)).toBe(state);
});

test("a pane's seat lasts through hooks, a new conversation and a cut link, and no sandbox or second agent has it", () => {
  const inPane = (id, more = {}) => hooked(id, "idle", { at: at("p1"), updated: 1, ...more });
  const seats = (agents, statuses = {}) => merged(agents, statuses).map(({ seat }) => seat);
  const [seat] = seats([], { p1: "idle" });
  expect(seat).toBeString();
  expect(seats([inPane("one")], { p1: "idle" })).toEqual([seat]);
  expect(seats([inPane("two"), inPane("boxed", { sender: { confined: true } })])).toEqual([seat, undefined]);
  const both = seatsAfter(seatsAfter(new Map(), [inPane("one")]), [inPane("two"), inPane("one")]);
  expect([both.get("one"), both.get("two")]).toEqual([seat, undefined]);
  expect(seatsAfter(both, [inPane("two")]).get("two")).toBeUndefined();
});
