import { afterAll, beforeAll } from "bun:test";
import { type HerdrHere, Home } from "../../support/home.ts";

/** One herdr and one listener with a file desktop, for all the tests of the enclosing `describe`. */
export function sharedScene() {
  const scene = {} as { home: Home; herdr: HerdrHere };
  beforeAll(async () => {
    scene.home = new Home();
    scene.home.fileDesktop();
    scene.herdr = await scene.home.herdr();
    await scene.home.serve([]);
  });
  afterAll(() => scene.home[Symbol.asyncDispose]());
  return scene;
}

/** A pane in a space of its own, which no other test touches. */
export async function newPane(herdr: HerdrHere) {
  const { pane_id, tab_id, workspace_id } = (await herdr.call("workspace.create")).root_pane;
  return { pane: pane_id, tab: tab_id, space: workspace_id };
}

export async function split(herdr: HerdrHere, target_pane_id: string, direction = "right", ratio = 0.5) {
  return (await herdr.call("pane.split", { target_pane_id, direction, ratio })).pane.pane_id;
}

/** Gives the pane's new id. */
export async function moveToNewSpace(herdr: HerdrHere, pane_id: string) {
  return (await herdr.call("pane.move", { pane_id, destination: { type: "new_workspace" } })).move_result.pane.pane_id;
}
