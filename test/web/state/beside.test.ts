import { expect, test } from "bun:test";
import { WorldState } from "../../../src/web/state/world.ts";

const [TMUX, DESK] = ["work", "desk"].map((session) => ({ machine: "m", session }));
const pane = (id, x = 0, width = 1) => ({ id, rect: { x, y: 0, width, height: 1 } });

test("an asker's cards share its pane's room, and are desk tabs again once it has gone", () => {
  const world = new WorldState();
  const set = (session, ...tabs) => world.apply({ session, spaces: { is: [{ id: "s", label: "", tabs }] } });
  const places = () =>
    [...world.panes.value.values()].map(({ at, placedTab, pane }) =>
      [at.session, at.pane, placedTab.tab.id, ...Object.values(pane.rect)].join(" "),
    );
  const beside = { ...TMUX, pane: "%1" };
  set(TMUX, { id: "@0", panes: [pane("%0", 0, 0.5), pane("%1", 0.5, 0.5)] });
  set(
    DESK,
    { id: "t1", beside, panes: [pane("desk:1", 0, 0.5), pane("desk:2", 0.5, 0.5)] },
    { id: "t3", beside, panes: [pane("desk:3")] },
  );
  world.apply({ world: { is: { machines: [{ id: "m", sessions: ["work", "desk"] }] } } });
  expect(places()).toEqual([
    "work %0 @0 0 0 0.5 1",
    "work %1 @0 0.5 0 0.25 1",
    "desk desk:1 @0 0.75 0 0.125 0.5",
    "desk desk:2 @0 0.875 0 0.125 0.5",
    "desk desk:3 @0 0.75 0.5 0.25 0.5",
  ]);
  expect([world.placedTabs.value.map(({ tab }) => tab.id), world.spacesOf(DESK)]).toEqual([["@0"], []]);

  set(TMUX, { id: "@0", panes: [pane("%0")] });
  expect(places()).toContain("desk desk:3 t3 0 0 1 1");
  expect(world.spacesOf(DESK)[0].tabs.map(({ id }) => id)).toEqual(["t1", "t3"]);
});
