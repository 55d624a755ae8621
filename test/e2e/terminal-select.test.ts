import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { EMOJI, LONG_LINES } from "../support/page-terminal.ts";
import { PairedWindow } from "../support/paired-window.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const RECORD = "tty > ~/tty; stty -icanon -echo; clear; exec cat > ~/typed";
const numbered = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => `row-${first + at}.`).join("\n");

/** A window on one pane, whose program prints nothing by itself and keeps its input in `~/typed`. */
async function openPane(home: Home) {
  await home.serve();
  const page = await browser.window(home, { permissions: ["clipboard-read", "clipboard-write"] });
  const window = await PairedWindow.open(home);
  const session = await until(() => window.world.machines[0]?.sessions.find((name) => name !== "desk"));
  await page.evaluate(`location.hash = "machine=local&session=${encodeURIComponent(session)}"`);
  await until(() => home.list(".").includes("typed"), "the program");
  const row = (text: string) => page.locator(".xterm-rows > div", { hasText: text }).first();
  async function point(text: string, x = 20) {
    const box = await until(() => row(text).boundingBox(), text);
    await page.mouse.move(box.x + x, box.y + box.height / 2);
  }
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const highlight = page.locator(".xterm-selection > div").first();
  return {
    ...{ home, page, row, point, clipboard },
    print: (text: string) => writeFileSync(home.read("tty").trim(), text),
    async click(text: string, times: number) {
      await point(text);
      for (let clickCount = 1; clickCount <= times; clickCount++) {
        await page.mouse.down({ clickCount });
        await page.mouse.up({ clickCount });
      }
    },
    /** Copies, and returns the clipboard once the terminal is done with the selection. */
    async copied(copy: () => Promise<unknown> = () => page.keyboard.press("Control+c")) {
      await highlight.waitFor({ state: "attached" });
      await copy();
      await highlight.waitFor({ state: "detached" });
      return clipboard();
    },
  };
}

async function selectsAndScrolls(pane: Awaited<ReturnType<typeof openPane>>) {
  const { home, page, row, point, print, click, clipboard, copied } = pane;
  const [command] = LONG_LINES;
  print(`${numbered(1, 200)}\n${command}\n`);
  await click("curl", 3);
  // ⌘C and the browser's menus raise the same event as this command.
  await copied(() => page.evaluate(() => document.execCommand("copy")));
  await until(async () => (await clipboard()) === command, "the whole command");

  await click("row-200.", 2);
  print(`${numbered(201, 300)}\n`);
  await page.getByRole("button", { name: /^Paused/ }).waitFor();
  await page.mouse.wheel(0, -10_000);
  await row("row-1.").waitFor();
  await page.keyboard.press("Control+c");
  await until(async () => (await clipboard()) === "row-200.", "the word");
  await page.getByRole("button", { name: /^Scrolled back/ }).click();

  await point("row-299.", 200);
  await page.keyboard.down("Shift");
  await page.mouse.down();
  await page.keyboard.up("Shift");
  await page.mouse.move(400, 0, { steps: 2 });
  await row("row-1.").waitFor();
  await page.mouse.up();
  expect(await copied()).toBe(`${numbered(1, 200)}\n${command}\n${numbered(201, 299)}`);

  await point("row-1.", 1);
  await page.mouse.down();
  await page.mouse.move(400, 900, { steps: 2 });
  await row("row-300.").waitFor();
  await page.mouse.up();
  expect((await copied()).trimEnd()).toBe(`${numbered(1, 200)}\n${command}\n${numbered(201, 300)}`);

  await page.getByRole("heading", { level: 1 }).click();
  print("\x1b[?1000hlatest");
  await point("latest");
  await page.mouse.wheel(0, -10_000);
  await row("row-1.").waitFor();
  await page.mouse.wheel(0, 10_000);
  await page.getByRole("button", { name: /^Scrolled back/ }).waitFor({ state: "detached" });
  print(" and live");
  await row("latest and live").waitFor();
  expect(home.read("typed")).toBe("");
}

testIf(hasChromium, "chromium")("in herdr, what is selected is copied, and none of it takes control", async () => {
  await using home = new Home();
  const herdr = await home.herdr();
  await herdr.call("pane.send_text", { pane_id: "w1:p1", text: `${RECORD}\n` });
  const scroll = async () => (await herdr.call("pane.get", { pane_id: "w1:p1" })).pane.scroll;
  const { viewport_rows } = await scroll();
  await selectsAndScrolls(await openPane(home));
  expect(await scroll()).toMatchObject({ viewport_rows, offset_from_bottom: 0 });
});

testIf(hasChromium && hasTmux, "chromium and tmux")(
  "so it is in tmux, where a wide pane is readable and emoji keep their columns",
  async () => {
    await using home = new Home();
    const tmux = await startTmux(home, { command: RECORD });
    await tmux.run("resize-window", "-x", "160", "-y", "40");
    const pane = await openPane(home);
    const { page, row, point, print, copied } = pane;
    await selectsAndScrolls(pane);
    expect(await tmux.run("display", "-p", "#{pane_width}x#{pane_height} #{pane_in_mode}")).toBe("160x40 0");
    expect(await page.locator(".xterm-rows").evaluate((rows) => getComputedStyle(rows).fontSize)).toBe("13px");

    // The drag goes on into a second reading, and the full history then drops the rows that it has selected.
    print(`\x1b[?1000l\x1b[H\x1b[2J\x1b[3J${numbered(1, 1500)}\n`);
    await point("row-1500.", 200);
    await page.mouse.down();
    await page.mouse.move(400, 200);
    await until(() => page.mouse.wheel(0, -20_000).then(() => row("row-1.").isVisible()), "the first row");
    print(`${numbered(1501, 5000)}\n${EMOJI.map((emoji) => `a${emoji}b\x1b[30G|`).join("\n")}\nend`);
    await tmux.shows("end");
    await point("row-1.", 1);
    await page.mouse.up();
    expect(await copied()).toBe(numbered(1, 1500));

    await page.getByRole("button", { name: /^Scrolled back/ }).click();
    await row("end").waitFor();
    const rightEdges = await page
      .locator(".xterm-rows > div", { hasText: "|" })
      .evaluateAll((rows) => rows.map((row) => row.lastElementChild.getBoundingClientRect().right));
    expect(rightEdges).toHaveLength(EMOJI.length);
    expect(Math.max(...rightEdges) - Math.min(...rightEdges)).toBeLessThan(2);
  },
);
