import { expect, test } from "bun:test";
import { until } from "../../support/wait.ts";
import { openBench } from "./bench.ts";

const besideFirst = { type: "tab", tab_id: "w1:t1", target_pane_id: "w1:p1", split: "right" };

export function layout() {
  test("pane ids skip look-alike letters and are not reused", async () => {
    await using bench = await openBench();
    const ids = [];
    while (ids.length < 32) {
      const pane_id = await bench.split("w1:p1");
      ids.push(pane_id.replace("w1:p", ""));
      await bench.call("pane.close", { pane_id });
    }
    expect(ids).toEqual([..."23456789ABCDEFGHJKMNPQRSTVWXYZ0", "11"]);
  });

  test("a pane that changes workspace gets a new id, and its old one works for pane calls only", async () => {
    await using bench = await openBench();
    await bench.call("workspace.create");
    await bench.call("pane.rename", { pane_id: "w2:p1", label: "  traveller " });
    const { terminal_id } = await bench.pane("w2:p1");
    const { move_result } = await bench.call("pane.move", { pane_id: "w2:p1", destination: besideFirst });
    expect(move_result).toMatchObject({ changed: true, closed_workspace_id: "w2", closed_tab_id: "w2:t1" });
    expect(await bench.pane("w2:p1")).toMatchObject({ pane_id: "w1:p2", label: "traveller", terminal_id });
    const start = { name: "a", kind: "claude", pane_id: "w2:p1" };
    expect(await bench.refusal("agent.start", start)).toBe("agent_pane_not_found");
  });

  test("a refused move is a success that changes nothing, while a split unzooms", async () => {
    await using bench = await openBench();
    const move = async (pane_id: string) =>
      (await bench.call("pane.move", { pane_id, destination: besideFirst })).move_result;
    expect(await move(await bench.split("w1:p1"))).toMatchObject({ changed: false, reason: "same_tab" });

    await bench.call("pane.zoom", { pane_id: "w1:p1", mode: "on" });
    const card = await bench.run("exec cat");
    expect(await move(card)).toMatchObject({ changed: false, reason: "zoomed_tab", pane: { tab_id: "w1:t2" } });
    await bench.split("w1:p1");
    expect(await move(card)).toMatchObject({ changed: true, pane: { tab_id: "w1:t1" } });
  });

  test("applying a layout checks its commands, and with a tab id destroys that tab", async () => {
    await using bench = await openBench();
    const running = (command: string[]) => ({ root: { type: "pane", command } });
    expect(await bench.refusal("layout.apply", running(["no-such-program"]))).toBe("layout_apply_failed");
    expect(await bench.refusal("layout.apply", running([]))).toBe("invalid_layout");

    const root = { type: "pane", pane_id: "w1:p1", cwd: `${bench.home}/missing` };
    await bench.call("layout.apply", { tab_id: "w1:t1", root });
    expect((await bench.call("pane.list")).panes).toMatchObject([
      { pane_id: "w1:p2", tab_id: "w1:t3", focused: true, cwd: bench.home },
    ]);
  });

  test("ratios are clamped, and are 32-bit floats in events", async () => {
    await using bench = await openBench();
    await bench.split(await bench.split("w1:p1"), { direction: "down" });
    const set = (path: boolean[], ratio: number) =>
      bench.call("layout.set_split_ratio", { tab_id: "w1:t1", path, ratio });
    await set([true], 0.01);
    expect((await set([], 1 / 3)).layout.root).toMatchObject({ ratio: 0.33333334, second: { ratio: 0.1 } });
    expect(await set([false], 0.5).catch(({ code }) => code)).toBe("split_not_found");

    const heard = await bench.subscribe("layout.updated");
    const { splits, panes } = (await until(() => heard[4])).data.layout;
    expect(splits).toMatchObject([
      { id: "split_0_root", ratio: Math.fround(1 / 3) },
      { id: "split_1_1", ratio: Math.fround(0.1) },
    ]);
    expect(panes[2].rect).toEqual({ x: 57, y: 5, width: 63, height: 35 });
  });

  test("a tab moves into a gap, keeps its number and is labelled by position", async () => {
    await using bench = await openBench();
    await bench.call("tab.create");
    await bench.call("tab.create", { label: "logs" });
    expect((await bench.call("tab.move", { tab_id: "w1:t1", insert_index: 2 })).tabs).toMatchObject([
      { tab_id: "w1:t2", number: 2, label: "1" },
      { tab_id: "w1:t1", number: 1, label: "2", focused: true },
      { tab_id: "w1:t3", number: 3, label: "logs" },
    ]);
    expect(await bench.refusal("tab.move", { tab_id: "w1:t1", insert_index: 4 })).toBe("tab_move_failed");
  });

  test("focus moves when asked, on any zoom, and when its pane leaves", async () => {
    await using bench = await openBench();
    const focus = async () => (await bench.call("session.snapshot")).snapshot.focused_pane_id;
    await bench.call("workspace.create");
    await bench.call("tab.create");
    await bench.split("w1:p1");
    expect(await focus()).toBe("w1:p1");

    const { zoom } = await bench.call("pane.zoom", { pane_id: "w2:p1", mode: "off" });
    expect([zoom.zoom_changed, await focus()]).toEqual([false, "w2:p1"]);
    const pane_id = await bench.split("w1:p1", { focus: true });
    expect(await focus()).toBe(pane_id);
    await bench.call("pane.move", { pane_id, destination: { type: "new_tab" } });
    expect(await focus()).toBe("w1:p1");
  });
}
