import { expect, test } from "bun:test";
import { askingPanes, rowsOf, waits } from "../../src/web/state/rows.ts";
import { paneKey } from "../../src/web/state/world.ts";

const at = (pane) => ({ machine: "m", session: "work", pane });
const agent = (key, state, since, more = {}) => ({
  key,
  machine: "m",
  program: "claude",
  cwd: "/shop",
  state,
  since,
  text: "",
  seen: false,
  ...more,
});
const item = (id, time, more = {}) => ({
  id,
  kind: "question",
  time: new Date(time).toISOString(),
  machineId: "m",
  session: "desk",
  pane: "desk",
  agent: null,
  ...more,
});
const panes = (statuses) =>
  new Map(
    Object.entries(statuses).map(([id, status]) => [
      paneKey(at(id)),
      { key: id, at: at(id), pane: { id, agent: "claude", arg: "/shop", status } },
    ]),
  );
const keys = (rows) => rows.map(({ key }) => key);

test("what waits is first and oldest first, then who works, then who ended last", () => {
  const agents = [
    agent("idle", "idle", 1),
    agent("done early", "done", 2),
    agent("failure seen", "failed", 3, { seen: true }),
    agent("done late", "done", 4),
    agent("works", "working", 5),
    agent("failed", "failed", 6),
    agent("asks late", "needs_you", 9),
    agent("asks early", "needs_you", 7),
  ];
  const rows = rowsOf(agents, panes({}), [item("question", 8)]);
  expect(keys(rows.filter(waits))).toEqual(["asks early", "question", "asks late", "failed"]);
  expect(keys(rows).slice(4)).toEqual(["works", "done late", "failure seen", "done early", "idle"]);
});

test("an agent that both hooks and herdr know has one row, with the hooks' state", () => {
  const rows = rowsOf([agent("a", "done", 1, { at: at("p1") })], panes({ p1: "working", p2: "blocked" }), []);
  expect(rows).toMatchObject([
    { key: "p2", state: "needs_you" },
    { key: "a", state: "done", placed: { key: "p1" } },
  ]);
});

test("one whose hooks name no pane has one row and is given no pane, and hides no dialog", () => {
  const unplaced = [agent("a", "working", 1)];
  expect(rowsOf(unplaced, panes({ p1: "working" }), [])).toMatchObject([{ key: "a", placed: undefined }]);
  expect(keys(rowsOf(unplaced, panes({ p1: "blocked" }), []))).toEqual(["p1", "a"]);
});

test("an item joins the row of the agent that asked, and never another's", () => {
  const agents = [agent("a", "needs_you", 1), agent("b", "working", 1, { at: at("p1") })];
  const items = [
    item("leave", 2, { kind: "permission", payload: { agent: "a" } }),
    item("own", 3, { ...at("p1"), agent: "claude" }),
    item("stranger", 4, { ...at("p1"), agent: "codex" }),
  ];
  const rows = rowsOf(agents, panes({ p1: "working" }), items);
  expect(rows.map(({ key, state, items }) => [key, state, items.map(({ id }) => id)])).toEqual([
    ["a", "needs_you", ["leave"]],
    ["b", "needs_you", ["own"]],
    ["stranger", "needs_you", ["stranger"]],
  ]);
});

test("a sandbox that claims a pane neither hides that pane's agent nor speaks in its row", () => {
  const agents = [agent("boxed", "working", 1, { at: at("p1"), confined: true })];
  const items = [item("question", 2, { ...at("p1"), agent: "claude", confined: true })];
  expect(keys(rowsOf(agents, panes({ p1: "blocked" }), items))).toEqual(["p1", "question", "boxed"]);
});

test("a pane needs the person while its working agent asks, in its header and in its tab", () => {
  const from = (pane, more = {}) => item(pane, 2, { ...at(pane), agent: "claude", ...more });
  const placed = panes({ hooked: "working", mcp: "working", other: "working", quiet: "working" });
  const tab = { panes: [...placed.values()].map(({ pane }) => ({ ...pane })) };
  for (const one of placed.values()) Object.assign(one, { placedTab: { tab } });
  const items = [from("hooked"), from("mcp", { kind: "review", confined: true }), from("other", { agent: null })];
  const asking = askingPanes(rowsOf([agent("a", "working", 1, { at: at("hooked") })], placed, items));
  for (const views of [tab.panes, [...placed.values()].map(({ pane }) => pane)])
    expect(views.filter((pane) => asking.has(pane)).map(({ id }) => id)).toEqual(["hooked", "mcp"]);
});
