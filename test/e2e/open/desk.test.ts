import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { MAX_FLOATS } from "../../../src/view/float.ts";
import { Home } from "../../support/home.ts";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { asking, tenths } from "./asking.ts";

describe("a card on the desk", () => {
  let home: Home;
  let viewer: PairedWindow;
  beforeEach(async () => {
    home = new Home();
    home.fileDesktop();
    await home.serve();
    viewer = await PairedWindow.open(home, { visible: false });
  });
  afterEach(() => home[Symbol.asyncDispose]());
  const at = (pane: string) => paneAt(pane, { session: "desk" });

  /** An asker in that folder, whose tabs are told as the titles of their cards. */
  function asker(folder: string, env = {}) {
    for (const name of "abcde") home.write(`${folder}/${name}`, name);
    const tabs = async () => {
      await viewer.see({});
      const space = viewer.spaces(at("")).find(({ label }) => label === folder);
      return space?.tabs.map(({ panes }) => panes.map(({ title, rect }) => `${title} ${tenths(rect)}`).join(" | "));
    };
    return { ...asking(home, { cwd: home.at(folder), env }), tabs };
  }

  test("goes to each place, and closes from the window", async () => {
    const { open, tabs } = asker("places");
    const a = await open("a");
    const b = await open("b", "--down");
    await open("c", "--beside", a.pane);
    const d = await open("d", "--tab");
    const e = await open("e", "--float");
    expect(await tabs()).toEqual(["a 0,0,5,5 | c 5,0,5,5 | b 0,5,10,5", "e 0,0,10,10", "d 0,0,10,10"]);
    expect(viewer.world.floats).toEqual([{ at: at(e.pane), onTop: false }]);
    for (const { pane } of [b, d, e]) await viewer.api.cards.close({ at: at(pane) });
    expect(await tabs()).toEqual(["a 0,0,5,10 | c 5,0,5,10"]);
    expect([b.pane, d.pane, e.pane]).not.toContain((await open("b")).pane);
  });

  test("each asker's cards join a tab of its own", async () => {
    const [one, two] = [asker("shared", { TMUX_PANE: "%1" }), asker("shared", { TMUX_PANE: "%2" })];
    await one.open("a");
    await two.open("b");
    await one.open("c");
    expect((await two.open("a")).reused).toBe(true);
    expect(await one.tabs()).toEqual(["a 0,0,5,10 | c 5,0,5,10", "b 0,0,10,10"]);
  });

  test("balance evens out a card's tab, and needs to be given the card", async () => {
    const { open, answer, tabs } = asker("balance");
    await open("a");
    const { pane } = await open("c", "--beside", (await open("b")).pane);
    expect(await tabs()).toEqual(["a 0,0,5,10 | b 5,0,3,10 | c 8,0,3,10"]);
    expect(await answer("balance", pane)).toMatchObject({ pane });
    expect(await tabs()).toEqual(["a 0,0,3,10 | b 3,0,3,10 | c 7,0,3,10"]);
    expect((await answer("balance")).error.message).toContain("name a pane");
  });

  test("ten at once make one card, which a link in it replaces and Back restores", async () => {
    const { open, tabs } = asker("reuse");
    const [{ pane }] = await Promise.all(Array.from({ length: 10 }, () => open("a")));
    expect(await viewer.api.cards.open({ at: at(pane), words: ["b"], how: "replace" })).toEqual(at(pane));
    await open("c", "--replace", pane);
    await viewer.api.cards.back({ at: at(pane) });
    expect(await tabs()).toEqual(["b 0,0,10,10"]);
  });

  test("a float too many leaves no card behind", async () => {
    const { open, answer, tabs } = asker("floats");
    const { pane } = await open("a");
    const asked = Array.from({ length: MAX_FLOATS + 3 }, () => answer("open", ".", "--float", "--new"));
    expect((await Promise.all(asked)).filter(({ error }) => error)).toHaveLength(3);
    await expect(viewer.api.cards.open({ at: at(pane), words: ["b"], how: "float" })).rejects.toThrow("float already");
    expect(await tabs()).toHaveLength(MAX_FLOATS + 1);
  });
});
