import { describe, expect, test } from "bun:test";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { freshScene, newPane } from "../herdr/scene.ts";

describe("commands about panes", () => {
  const scene = freshScene();
  const ask = (...args: string[]) => scene.home.ovvi([...args, "--json"], scene.herdr.inPane());
  const answer = async (...args: string[]) => (await ask(...args)).json;
  const fresh = async () => (await newPane(scene.herdr)).pane;

  test("with no window, float fails, nothing is shown, and reveal goes to the desktop", async () => {
    const [floated, shown, revealed] = await Promise.all([ask("float", "w1:p1"), ask("shown"), ask("reveal", "w1:p1")]);
    expect(floated).toMatchObject({ code: 1, stdout: expect.stringContaining("ovvi window") });
    expect(shown.json).toEqual({ shown: [], floating: [], windows: 0 });
    expect(revealed.json).toEqual({ pane: "w1:p1", shown: false });
    expect(scene.home.read("notified")).toStartWith("Look at ");
  });

  test("a float is raised but stays under those on top, until it is put back or its pane closes", async () => {
    await using viewer = await PairedWindow.open(scene.home);
    const [top, a, b] = [await fresh(), await fresh(), await fresh()];
    const order = (...ids: string[]) => until(() => `${viewer.world.floats.map(({ at }) => at.pane)}` === `${ids}`);

    expect(await answer("float", top, "--on-top")).toEqual({ existing: false, floating: true, onTop: true, pane: top });
    for (const pane of [a, b]) await ask("float", pane);
    await order(a, b, top);
    expect(await answer("float", a)).toEqual({ existing: true, floating: true, onTop: false, pane: a });
    await order(b, a, top);
    expect((await answer("shown")).floating).toEqual([b, a, top]);
    expect((await answer("card", a)).floating).toBe(true);

    expect(await answer("unfloat", a)).toEqual({ floating: false, pane: a });
    expect(await ask("unfloat", a)).toMatchObject({ code: 1, stdout: expect.stringContaining('"not_floating"') });
    await viewer.api.floats.drop({ at: paneAt(b) });
    await scene.herdr.call("pane.close", { pane_id: top });
    await order();
  });

  test("a pane that is malformed, absent, or the desk itself does not float", async () => {
    await using viewer = await PairedWindow.open(scene.home);
    const answers = await Promise.all(["<b>", "w99:p9", "desk"].map((pane) => answer("float", pane)));
    expect(answers.map(({ error }) => error?.code)).toEqual(["bad_argument", "pane_not_found", "bad_argument"]);
    expect(viewer.world.floats).toEqual([]);
  });

  test("reveal flashes a pane in view, offers any other once, and never moves herdr's focus", async () => {
    await using viewer = await PairedWindow.open(scene.home, { panes: [paneAt()] });
    const pane = await fresh();
    const focus = async () => (await scene.herdr.call("session.snapshot")).snapshot.focused_tab_id;
    const [focused, notified] = [await focus(), scene.home.read("notified")];

    expect(await answer("reveal", "w1:p1")).toEqual({ pane: "w1:p1", shown: true });
    for (const _ of [1, 2]) expect(await answer("reveal", pane)).toEqual({ pane, shown: false });
    await viewer.see({});
    expect(viewer.events).toEqual([{ type: "flash", at: paneAt() }]);
    expect(viewer.world.notices).toMatchObject([{ at: paneAt(pane), offer: true }]);

    await viewer.see({ panes: [paneAt(pane)] });
    await until(() => viewer.world.notices.length === 0, "the sight of the pane to end its notice");
    expect([await focus(), scene.home.read("notified")]).toEqual([focused, notified]);
  });

  test("card describes a terminal, an agent and a card, with what the window says of it", async () => {
    const [agent, card] = [await fresh(), await fresh()];
    await scene.herdr.call("pane.report_agent", { pane_id: agent, source: "test", agent: "claude", state: "working" });
    await scene.herdr.call("pane.rename", { pane_id: card, label: "ovvi:markdown#abc123 /notes/plan.md" });
    const problems = [{ at: paneAt(card), dirty: true, error: "it broke" }];
    await using _viewer = await PairedWindow.open(scene.home, { panes: [paneAt(card)], problems });

    expect(await Promise.all(["w1:p1", agent, card].map((pane) => answer("card", pane)))).toMatchObject([
      { kind: "terminal", arg: scene.home.path, shown: false, dirty: false },
      { kind: "agent", agent: "claude", pane: agent },
      { kind: "explorer", arg: "/notes/plan.md", title: "plan.md", shown: true, dirty: true, error: "it broke" },
    ]);
  });

  test("shown counts the visible windows on the session, and info has the theme of the visible one last used", async () => {
    const pane = await fresh();
    await using first = await PairedWindow.open(scene.home, { panes: [paneAt()], appearance: "dark" });
    await using second = await PairedWindow.connect(first.pass, { panes: [paneAt(), paneAt(pane)] });
    await using _onDesk = await PairedWindow.connect(first.pass, {
      session: paneAt("", { session: "desk" }),
      active: false,
    });
    expect(await answer("shown")).toEqual({ shown: ["w1:p1", pane].sort(), floating: [], windows: 2 });
    expect((await answer("info")).appearance).toBe("light");

    await second.see({ visible: false });
    expect(await answer("shown")).toEqual({ shown: ["w1:p1"], floating: [], windows: 1 });
    expect((await answer("info")).appearance).toBe("dark");
  });
});
