import { expect } from "bun:test";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && hasTmux, "chromium and tmux");
const browser = Chromium.forFile();

test("a terminal that is larger than a phone follows its cursor, but leaves alone a person who scrolls away", async () => {
  await using home = new Home();
  const tmux = await startTmux(home, { command: "seq 200; printf '%110s' 'ready>'; exec cat" });
  await tmux.run("resize-window", "-x", "160", "-y", "90");
  await tmux.run("respawn-pane", "-k");
  await home.serve();
  const page = await browser.window(home, { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true });
  const window = await PairedWindow.open(home);
  const session = await until(() => window.world.machines[0]?.sessions.find((name) => name !== "desk"));
  await page.evaluate(`location.hash = "machine=local&session=${encodeURIComponent(session)}"`);
  const view = page.locator(".xterm-view");
  const position = () => view.evaluate((it) => [it.scrollLeft, it.scrollTop]);
  const shows = (text: string) => page.locator(".xterm-rows").getByText(text).first().waitFor();
  /** xterm.js keeps its text box on the cursor. */
  const cursorIsInSight = () =>
    view.evaluate((it) => {
      const [cursor, room] = [it.querySelector("textarea"), it].map((part) => part.getBoundingClientRect());
      const bottom = Math.min(room.bottom, visualViewport.height);
      return (
        cursor.left >= room.left && cursor.right <= room.right && cursor.top >= room.top && cursor.bottom <= bottom + 1
      );
    });
  await shows("ready>");
  await until(cursorIsInSight, "the cursor at first");
  expect(Math.min(...(await position()))).toBeGreaterThan(100);

  await view.evaluate((it) => it.scrollTo(20, 30));
  await tmux.run("send-keys", "news");
  await shows("news");
  expect(await position()).toEqual([20, 30]);

  await view.tap();
  // As in Safari, whose keyboard covers the page and does not resize it.
  await page.evaluate(`{
    Object.defineProperty(visualViewport, "height", { value: 340 });
    visualViewport.dispatchEvent(new Event("resize"));
  }`);
  await until(cursorIsInSight, "the cursor above the keyboard");
  await view.evaluate((it) => it.scrollTo(0, 0));
  await page.keyboard.type(`${" ".repeat(20)}typed`);
  await shows("typed");
  await until(cursorIsInSight, "the cursor while typing");
  await page.keyboard.press("Enter");
  await until(async () => (await position())[0] === 0, "the start of the next line");

  const dialog = "printf 'Trust this?\\033[?25l\\033[88;1H'; exec cat";
  await tmux.run("respawn-pane", "-k", dialog);
  await shows("Trust this?");
  await until(async () => (await position())[1] === 0, "a dialog that is far above a hidden cursor");
});
