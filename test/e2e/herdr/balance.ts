import { expect, test } from "bun:test";
import type { Layout } from "../../../src/session/layout.ts";
import { newPane, sharedScene, split } from "./scene.ts";

/** Each split's ratio in hundredths, a parent before its children. */
function ratios(node: Layout): number[] {
  return node.type === "pane" ? [] : [Math.round(node.ratio * 100), ...ratios(node.first), ...ratios(node.second)];
}

export function balance() {
  const scene = sharedScene();
  const ratiosOf = async (tab_id: string, herdr = scene.herdr) =>
    ratios((await herdr.call("layout.export", { tab_id })).layout.root);
  const ask = (args: string[], pane?: string) => scene.home.ovvi(["balance", ...args], scene.herdr.inPane(pane));

  test("evens out each run of panes, and leaves the focus where it is", async () => {
    const { herdr } = scene;
    const { pane, tab } = await newPane(herdr);
    const third = await split(herdr, await split(herdr, pane, "right", 0.7), "right", 0.2);
    await split(herdr, await split(herdr, third, "down", 0.8), "down", 0.8);
    const focus = async () => {
      const { focused_pane_id, layouts } = (await herdr.call("session.snapshot")).snapshot;
      return [focused_pane_id, ...layouts.map((layout: { focused_pane_id: string }) => layout.focused_pane_id)];
    };
    const before = await focus();

    expect(await ask([], third)).toMatchObject({ code: 0, stdout: `pane: ${third}\ntab: ${tab}\n` });
    expect(await ratiosOf(tab)).toEqual([33, 50, 33, 50]);
    expect(await focus()).toEqual(before);
  });

  test("changes the named pane's tab and not the asker's", async () => {
    const { herdr } = scene;
    const [asker, named] = [await newPane(herdr), await newPane(herdr)];
    for (const { pane } of [asker, named]) await split(herdr, pane, "down", 0.2);
    expect((await ask([named.pane, "--json"], asker.pane)).json).toEqual({ pane: named.pane, tab: named.tab });
    expect([await ratiosOf(asker.tab), await ratiosOf(named.tab)]).toEqual([[20], [50]]);
  });

  test("reaches another session's pane as <session>/<pane>", async () => {
    const other = await scene.home.herdr("other");
    for (const herdr of [scene.herdr, other]) await split(herdr, "w1:p1", "right", 0.8);
    expect((await ask(["other/w1:p1", "--json"])).json).toEqual({ pane: "w1:p1", tab: "w1:t1" });
    expect([await ratiosOf("w1:t1"), await ratiosOf("w1:t1", other)]).toEqual([[80], [50]]);
  });

  test("works from the desk only on a named pane", async () => {
    const { pane, tab } = await newPane(scene.herdr);
    const fromDesk = (args: string[]) => scene.home.ovvi(["--pane", "desk", "balance", "--json", ...args]);
    expect(await fromDesk([])).toMatchObject({ code: 1, json: { error: { code: "failed" } } });
    expect((await fromDesk([`default/${pane}`])).json).toEqual({ pane, tab });
  });

  test.each([
    ["w1:pZ", 1, "pane_not_found"],
    ["nowhere/w1:p1", 1, "pane_not_found"],
    ["desk:7", 1, "pane_not_found"],
    ["left", 1, "bad_argument"],
    ["w1:p1 w1:p1", 2, "usage"],
  ])("refuses %p with exit %p and %p", async (words, exit, code) => {
    expect(await ask([...words.split(" "), "--json"])).toMatchObject({ code: exit, json: { error: { code } } });
  });
}
