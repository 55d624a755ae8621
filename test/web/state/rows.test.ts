import { expect, test } from "bun:test";
import { withReplyHeld } from "../../../src/web/state/held-rows.ts";
import { narrowTitle } from "../../../src/web/state/names.ts";
import { rowsOf } from "../../../src/web/state/rows.ts";

const agent = (id: string, more = {}) => ({
  id,
  program: "claude",
  machine: "m",
  folder: "/shop",
  state: "idle",
  ...more,
});
const rows = (...agents) => rowsOf(agents, new Map(), [], []);

test("titles that a row would cut to the same words keep the words in which they differ", () => {
  const start = "Refactor the signing module and its tests, ";
  const named = rows(
    agent("a", { title: `${start}part 1` }),
    agent("b", { title: `${start}part 2` }),
    agent("c", { title: "Docs" }),
  );
  expect(named.map(({ title, differsAt }) => differsAt && title.slice(differsAt))).toEqual(["1", "2", undefined]);
  expect(named.map(narrowTitle)).toEqual(["Refactor… part 1", "Refactor… part 2", "Docs"]);
  expect(named[0].title).toBe(`${start}part 1`);
});

test("agents that nothing else tells apart are numbered", () => {
  const named = rows(agent("b"), agent("a"), agent("c", { machine: "other" }));
  expect(named.map(({ title }) => title)).toEqual(["claude in shop (2)", "claude in shop (1)", "claude in shop"]);
});

test("an agent that quits stays on its screen while its program lingers, until the pane's next agent comes", () => {
  const [hooked, bare] = [
    agent("a", { seat: "s", paneId: "p", title: "Mine" }),
    agent("p", { seat: "s", paneId: "p" }),
  ];
  let drawn = [];
  const shown = [[hooked], [bare], [bare], [], [bare]].map((agents) => {
    drawn = withReplyHeld(rows(...agents), drawn, "s");
    return drawn.map(({ key, state }) => `${key} ${state}`).join();
  });
  expect(shown).toEqual(["a idle", "a ended", "a ended", "a ended", "p idle"]);
  const messages = [{ id: "m", state: "returned" }];
  expect(withReplyHeld(rows({ ...bare, messages }), rows(hooked), "s")[0].agent.messages).toEqual(messages);
});
