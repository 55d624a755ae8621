import { describe, expect, test } from "bun:test";
import { renameSync, rmSync } from "node:fs";
import { PairedWindow, paneAt } from "../../support/paired-window.ts";
import { until } from "../../support/wait.ts";
import { moveToNewSpace, newPane, screenOf, sharedScene } from "../herdr/scene.ts";
import { asking, tabsOf } from "./asking.ts";

describe("a card in herdr's own terminal", () => {
  const scene = sharedScene();
  async function card(name: string, text: string) {
    const asker = await newPane(scene.herdr);
    const { open } = asking(scene.home, scene.herdr.inPane(asker.pane));
    const { pane } = await open(scene.home.write(name, text), "--tab");
    const shows = (wanted: string | RegExp) => screenOf(scene.herdr, pane, wanted);
    const type = (text: string) => scene.herdr.call("pane.send_text", { pane_id: pane, text });
    return { asker, pane, open, shows, type };
  }
  const numbered = (word: string) => Array.from({ length: 500 }, (_, at) => `${word} ${at + 1}\n`).join("");

  test.concurrent("scrolls, keeps its place through a save, tells of a deletion, and q closes it", async () => {
    const { asker, shows, type } = await card("long.txt", numbered("line"));
    expect(await shows(/^line 1\n/)).toContain("long.txt");
    await type("G");
    await shows("line 500");
    await type("gjj\x1b[B\x1b[<65;1;1Mk");
    await shows(/^line 6\n/);
    renameSync(scene.home.write("draft", numbered("saved")), scene.home.at("long.txt"));
    await shows(/^saved 6\n/);
    rmSync(scene.home.at("long.txt"));
    await shows("deleted");
    await type("q");
    await until(async () => (await tabsOf(scene.herdr, asker.space)).length === 1, "the card's tab to go");
  });

  test.concurrent("follows a replace, also after its pane has moved", async () => {
    const { pane, open, shows } = await card("plan.md", "# Plan\n\n- **bold** step\n");
    await shows("• bold step");
    const moved = await moveToNewSpace(scene.herdr, pane);
    await open("http://localhost:9/page", "--replace", moved);
    expect(await screenOf(scene.herdr, moved, "http://localhost:9/page")).not.toContain("Plan");
  });

  test.concurrent("is drawn anew at another size", async () => {
    const { pane, shows } = await card("wide.txt", `${"a".repeat(25)}${"b".repeat(10)}\n`);
    await shows("ab");
    await using viewer = await PairedWindow.open(scene.home);
    viewer.terminal(paneAt(pane), { control: true, cols: 25, rows: 5 });
    await shows(/^a{25}\nb{10}\n\n\n wide.txt +q closes/);
  });

  test.concurrent("says where it belongs when run by hand", async () => {
    expect(await scene.home.ovvi(["draw-card"])).toMatchObject({ code: 2, stderr: expect.stringContaining("herdr") });
  });
});
