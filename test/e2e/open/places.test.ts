import { beforeEach, describe, expect, test } from "bun:test";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { freshScene, moveToNewSpace, newPane, split } from "../herdr/scene.ts";
import { asking, tabsOf, tenths } from "./asking.ts";

describe("a card in herdr", () => {
  const scene = freshScene("--desk");
  let viewer: PairedWindow;
  beforeEach(async () => {
    viewer = await PairedWindow.open(scene.home);
  });
  const view = (id: string) => viewer.panes().find((pane) => pane.id === id);
  const noticeOf = (id: string) => viewer.world.notices.find(({ at }) => at.pane === id);

  /** An asker in a new space. */
  async function asker() {
    const at = await newPane(scene.herdr);
    const file = (name: string) => scene.home.write(`${at.space}/${name}`, name);
    const tabs = () => tabsOf(scene.herdr, at.space);
    return { ...at, ...asking(scene.home, scene.herdr.inPane(at.pane)), file, tabs };
  }

  test("goes to each place, and herdr's focus never moves", async () => {
    const { herdr } = scene;
    const { pane, tab, space, open, file, tabs } = await asker();
    const last = (await herdr.call("tab.create", { workspace_id: space })).root_pane.pane_id;
    await herdr.call("pane.focus", { pane_id: pane });
    const right = (await open(file("right"))).pane;
    const down = (await open(file("down"), "--down")).pane;
    const under = (await open(file("under"), "--beside", right, "--down")).pane;
    const beside = (await open(file("beside"), "--beside", `default/${last}`)).pane;
    const tabbed = (await open(file("tab"), "--tab")).pane;
    const floating = open(file("float"), "--float");
    const { at } = await until(() => viewer.world.floats[0], "the float");
    await viewer.see({ panes: [at] });
    expect(await floating).toMatchObject({ pane: at.pane, shown: true });

    expect(await tabs()).toEqual([[pane, right, down, under].sort(), [at.pane], [tabbed], [last, beside]]);
    expect([right, down, under, beside].map((id) => view(id)).map((card) => card && tenths(card.rect))).toEqual([
      [5, 0, 5, 5],
      [0, 5, 5, 5],
      [5, 5, 5, 5],
      [5, 0, 5, 10],
    ]);
    expect((await herdr.call("session.snapshot")).snapshot).toMatchObject({
      focused_pane_id: pane,
      focused_tab_id: tab,
    });
    expect(viewer.events).toEqual([]);
    for (const card of [right, down, under, beside, tabbed, at.pane])
      await viewer.api.cards.close({ at: paneAt(card) });
    expect(await tabs()).toEqual([[pane], [last]]);
    await until(() => viewer.world.floats.length === 0, "the float to go with its card");
  });

  test("ten at once make one card, which is found again after a move, and --new makes another", async () => {
    const { pane, open, file, tabs } = await asker();
    const plan = file("plan.md");
    const cards = await Promise.all(Array.from({ length: 10 }, () => open(plan, "--beside", pane)));
    expect(cards.filter(({ reused }) => !reused)).toHaveLength(1);
    expect(new Set(cards.map(({ label }) => label)).size).toBe(1);
    expect(await tabs()).toEqual([[pane, cards[0].pane]]);
    const moved = await moveToNewSpace(scene.herdr, cards[0].pane);
    expect(await open(plan)).toMatchObject({ pane: moved, reused: true });
    const other = await open(plan, "--new");
    expect(other.reused).toBe(false);
    expect(await tabs()).toEqual([[pane, other.pane]]);
  });

  test("is shown once the window draws it, and out of view brings a notice that names the agent", async () => {
    const { pane, tab, open, file, answer } = await asker();
    await scene.herdr.call("pane.report_agent", { pane_id: pane, source: "test", agent: "claude", state: "working" });
    await viewer.see({ session: { machine: "local", session: "default" }, tab, panes: [paneAt(pane)] });
    const plan = file("plan.md");
    const opening = open(plan);
    const { id } = await until(() => viewer.panes().find(({ arg }) => arg === plan), "the card");
    await viewer.see({ panes: [paneAt(pane), paneAt(id)] });
    expect(await opening).toMatchObject({ pane: id, shown: true });
    expect((await answer("shown")).shown).toContain(id);
    expect(noticeOf(id)).toBeUndefined();

    await viewer.see({ session: undefined, tab: undefined, panes: [] });
    expect(await open(plan)).toMatchObject({ reused: true, shown: false });
    const notice = await until(() => noticeOf(id), "the notice");
    expect(notice).toMatchObject({ title: "Opened plan.md", source: expect.stringContaining("claude"), offer: true });
    expect(scene.home.read("notified")).toBe("");
  });

  test("--replace keeps the pane, Back returns, and neither drops unsaved edits", async () => {
    const { pane, open, refusal, file, answer, tabs } = await asker();
    const first = await open(file("first"));
    const at = paneAt(first.pane);
    const second = await open("http://localhost:9", "--replace", first.pane);
    const iid = /#\w{6} /.exec(first.label)?.[0];
    expect(second).toMatchObject({ pane: first.pane, label: `ovvi:browser${iid}http://localhost:9`, reused: false });
    await until(() => view(first.pane)?.back, "Back to be offered");

    await viewer.see({ problems: [{ at, dirty: true }] });
    expect(await refusal(first.arg, "--replace", first.pane)).toStartWith("dirty: ");
    await expect(viewer.api.cards.back({ at })).rejects.toThrow("unsaved edits");
    expect(await answer("card", first.pane)).toMatchObject({ dirty: true, kind: "browser" });
    await viewer.see({ problems: [] });
    await viewer.api.cards.back({ at });
    await until(() => view(first.pane)?.arg === first.arg && !view(first.pane)?.back, "the first file");

    expect(await refusal(first.arg, "--replace", pane)).toMatch(/^bad_argument: .*not a card/);
    await expect(viewer.api.cards.close({ at: paneAt(pane) })).rejects.toThrow("not a card");
    expect(await tabs()).toEqual([[pane, first.pane]]);
  });

  test("a zoomed tab refuses a new card and keeps no trace of it, but its own cards are reused", async () => {
    const { pane, open, refusal, file, tabs } = await asker();
    await split(scene.herdr, pane);
    const { arg } = await open(file("old"));
    await scene.herdr.call("pane.zoom", { pane_id: pane, mode: "on" });
    const before = await tabs();
    expect(await refusal(file("new"))).toMatch(/^failed: .*zoomed.*--tab/);
    expect((await open(arg)).reused).toBe(true);
    expect(await tabs()).toEqual(before);
  });

  test("cards are back after the listener restarts, and after herdr does", async () => {
    const { home, herdr, listener } = scene;
    const plan = home.write("plan.md", "");
    const [inHerdr, onDesk] = [asking(home, herdr.inPane()), asking(home)];
    const cards = [await inHerdr.open(plan), await onDesk.open(plan)];
    await listener.stop();
    await home.serve();
    const window = await PairedWindow.open(home);
    const back = (session: string) => window.panes({ machine: "local", session }).some(({ arg }) => arg === plan);
    await until(() => back("default") && back("desk"), "both cards");

    const followed = () => window.world.machines[0]?.sessions.includes("default");
    await herdr.stop();
    await until(() => !followed(), "the session to go");
    await home.herdr();
    await until(() => followed() && back("default"), "the card in herdr");
    expect([await inHerdr.open(plan), await onDesk.open(plan)]).toEqual(
      cards.map((card) => ({ ...card, reused: true })),
    );
  });
});
