import { afterAll, afterEach, beforeAll, beforeEach } from "bun:test";
import { type HerdrHere, Home } from "../../support/home.ts";
import type { Running } from "../../support/process.ts";
import { until } from "../../support/wait.ts";

/** A herdr and a listener with a file desktop, new for each test of the enclosing `describe`. */
export const freshScene = (...options: string[]) => sceneBetween(beforeEach, afterEach, options);
/** The same for all of them, where each test keeps to panes of its own. */
export const sharedScene = () => sceneBetween(beforeAll, afterAll);

function sceneBetween(before: typeof beforeAll, after: typeof afterAll, options: string[] = []) {
  const scene = {} as { home: Home; herdr: HerdrHere; listener: Running };
  before(async () => {
    scene.home = new Home();
    scene.home.fileDesktop();
    scene.herdr = await scene.home.herdr();
    scene.listener = await scene.home.serve(options);
  });
  after(() => scene.home[Symbol.asyncDispose]());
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

/** Waits until the pane's screen has that text, and gives all of it. */
export async function screenOf(herdr: HerdrHere, pane_id: string, wanted: string | RegExp): Promise<string> {
  return until(async () => {
    const { text } = (await herdr.call("pane.read", { pane_id, source: "visible" })).read;
    if (typeof wanted === "string" ? text.includes(wanted) : wanted.test(text)) return text;
    throw new Error(text);
  }, `${wanted} on screen`);
}

export async function shownMark(herdr: HerdrHere, pane_id = "w1:p1") {
  return (await herdr.call("pane.get", { pane_id })).pane.tokens?.["ovvi-shown"];
}
