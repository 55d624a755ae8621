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
  const listener = await home.serve();
  const page = await browser.window(home, { permissions: ["clipboard-read", "clipboard-write"] });
  const window = await PairedWindow.open(home);
  const session = await until(() => window.world.machines[0]?.sessions.find((name) => name !== "desk"));
  await page.evaluate(`location.hash = "machine=local&session=${encodeURIComponent(session)}"`);
  await until(() => home.list(".").includes("typed"), "the program");
  const row = (text: string) => page.locator(".xterm-rows > div", { hasText: text }).first();
  async function point(text: string, x = 20) {
    const box = await until(() => row(text).boundingBox(), text);
    const place = { x: box.x + x, y: box.y + box.height / 2 };
    await page.mouse.move(place.x, place.y);
    return place;
  }
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const highlight = page.locator(".xterm-selection > div").first();
  return {
    ...{ home, listener, page, row, point, clipboard, highlight },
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
  expect(await copied()).toBe(`${numbered(1, 200)}\n${command}\n${numbered(201, 300)}\n`);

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

testIf(hasChromium && hasTmux, "chromium and tmux")(
  "a hurried hand selects what it means to, and Ctrl+C interrupts only when no text is selected",
  async () => {
    await using home = new Home();
    const tmux = await startTmux(home, { command: RECORD.replace("-echo", "-echo -isig") });
    const { listener, page, point, print, click, clipboard, copied, highlight } = await openPane(home);
    const { mouse, keyboard } = page;
    const link = "https://example.com/plain";
    print(`first words\n${link} is a link\nlast words`);
    await page.evaluate(() => Object.assign(window, { open: (address) => Object.assign(window, { opened: address }) }));

    await point("first", -4);
    await mouse.down();
    await point("first", 39);
    await mouse.up();
    expect(await copied()).toBe("first");

    await mouse.move(400, 700);
    await mouse.down();
    await point("last", 1);
    await mouse.up();
    expect(await copied()).toBe("last words\n");

    await point(link);
    await page.locator(".link-target").waitFor();
    await click(link, 3);
    expect(await copied()).toBe(`${link} is a link`);

    await click("first", 2);
    await highlight.waitFor({ state: "attached" });
    await listener.stop();
    await page.locator("[inert]").waitFor();
    await until(() => page.evaluate(() => document.activeElement === document.body), "the focus to go");
    const clients = () => tmux.run("list-clients");
    await until(async () => (await clients()) === "", "the old listener to leave tmux");
    await home.serve();
    await until(clients, "the terminal to be in view again");
    await page.locator("textarea:focus").waitFor({ state: "attached" });
    expect(await copied()).toBe("first");

    // On a busy computer xterm.js's timer for a frame comes late, and here it comes only after the next selection.
    const cursor = page.locator(".xterm-cursor");
    await cursor.waitFor();
    await click("first", 2);
    await cursor.waitFor({ state: "detached" });
    await page.evaluate(() => {
      const [prompt, late] = [setTimeout, []];
      const delay = (run, ms) => (String(run).includes("innerWrite") ? late.push(run) : prompt(run, ms));
      const catchUp = () => Object.assign(window, { setTimeout: prompt }) && late.map((run) => run());
      Object.assign(window, { catchUp, late, setTimeout: delay });
    });
    await page.getByRole("button", { name: /^Paused/ }).click();
    await until(async () => (await page.evaluate(() => window.late.length)) || cursor.count(), "the frame");
    await click("last", 2);
    await page.evaluate(() => window.catchUp());
    expect(await copied()).toBe("last");

    // Each of these clicks slips over the middle of a letter or into the next row.
    let interrupts = "";
    async function interrupt() {
      await keyboard.press("Control+c");
      interrupts += "\x03";
      await until(() => home.read("typed") === interrupts, "the interrupt");
    }
    const { x, y } = await point("first", 18);
    for (const [from, right, down] of [
      [y, 3, 0],
      [y + 6, 0, 4],
    ]) {
      await mouse.move(x, from);
      await mouse.down();
      await mouse.move(x + right, from + down);
      await mouse.up();
      await interrupt();
    }
    await mouse.dblclick(x + 300, y);
    await interrupt();
    expect([await clipboard(), await page.evaluate(() => window.opened)]).toEqual(["last", undefined]);
  },
);

testIf(hasChromium && hasTmux, "chromium and tmux")(
  "a click opens the address that a row has now, though the pointer was on the row before",
  async () => {
    await using home = new Home();
    await startTmux(home, { command: RECORD });
    const { page, row, point, print, click } = await openPane(home);
    await page.evaluate(() => Object.assign(window, { open: (address) => Object.assign(window, { opened: address }) }));
    print("https://example.com/old");
    await point("/old", 400);
    print("\rhttps://example.com/new");
    await row("/new").waitFor();
    await click("/new", 1);
    expect(await until(() => page.evaluate("window.opened"), "a new tab")).toBe("https://example.com/new");
  },
);
