import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { Chromium, hasChromium, pane, setHidden } from "../support/browser.ts";
import { testIf } from "../support/needs.ts";
import { descendantsOf } from "../support/process.ts";
import { ON_MAC } from "../support/system.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const [PASTE, FORCE_SELECTION] = ON_MAC ? ["Meta+v", "Alt"] : ["Control+Shift+V", "Shift"];

const browser = Chromium.forFile();
const test = testWithTabs(browser);
const testWithTmux = testWithTabs(browser, testIf(hasChromium && hasTmux, "chromium and tmux"));

test("a terminal is live, scrolls, and keeps its size but for the time that a click holds control", async (window) => {
  const { home, herdr, page, button, rows, shows, run, streaming, takeControl } = window;
  async function sizeTold(file: string) {
    await run("w1:p1", `stty size > ~/${file}`);
    return until(() => home.read(file));
  }
  await run("w1:p1", "echo live-$((6*7))");
  await shows("w1:p1", "live-42");
  await streaming("observe w1:p1", "observe w1:p2");
  const before = await sizeTold("before");
  await page.setViewportSize({ width: 1200, height: 640 });
  await pane(page, "w1:p1").hover();
  await page.mouse.wheel(0, -100);
  await run("w1:p1", "echo still-$((6*7))");
  await shows("w1:p1", "still-42");
  expect(await sizeTold("after")).toBe(before);

  await pane(page, "w1:p1").locator(".xterm-view").click();
  await page.keyboard.type("stty size > ~/controlled\n");
  const size = await until(() => home.read("controlled"));
  expect(size).not.toBe(before);
  // The shell can write its file before herdr has sent a frame of the new size.
  const lines = rows("w1:p1").locator("> div");
  await until(async () => (await lines.count()) === Number.parseInt(size, 10));
  await streaming("control w1:p1", "observe w1:p2");
  await until(async () => {
    const { read } = await herdr.call("pane.read", { pane_id: "w1:p1", source: "visible" });
    return (await lines.first().innerText()).trim() === read.text.split("\n")[0].trim();
  });

  await page.getByRole("heading", { level: 1 }).click();
  await streaming("observe w1:p1", "observe w1:p2");
  expect(await page.locator('[data-control="true"]').count()).toBe(0);

  const overflows = () =>
    pane(page, "w1:p2")
      .locator(".xterm-view")
      .evaluate((glass) => glass.scrollWidth > glass.clientWidth);
  await run("w1:p2", "echo short-$((6*7))");
  await shows("w1:p2", "short-42");
  expect(await overflows()).toBe(false);
  await run("w1:p2", "printf '%0110d %s\\n' 0 far-$((6*7))");
  await shows("w1:p2", "far-42");
  await until(overflows);

  await takeControl("w1:p1");
  await page.keyboard.type("seq -f row-%g. 200\n");
  await shows("w1:p1", "row-200.");
  await page.mouse.wheel(0, -10_000);
  await shows("w1:p1", "row-1.");
  await page.keyboard.press("Shift+PageDown");
  await rows("w1:p1").getByText("row-1.").waitFor({ state: "detached" });
  const sign = button(/^Scrolled back/);
  for (const leave of [
    () => sign.click(),
    () => page.keyboard.press("ArrowLeft"),
    () => page.keyboard.press("Enter"),
  ]) {
    await page.keyboard.press("Shift+PageUp");
    await sign.waitFor();
    await leave();
    await shows("w1:p1", "row-200.");
    await sign.waitFor({ state: "detached" });
  }
});

test("a hidden page streams nothing and catches up, and one closed in control leaves no process", async (window) => {
  const { page, listener, shows, run, streaming, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  await streaming("observe w1:p3");
  await setHidden(page, true);
  await streaming();
  expect((await ovvi(["shown"])).shown).toEqual([]);
  await run("w1:p3", "echo unseen-$((6*7))");
  await setHidden(page, false);
  await shows("w1:p3", "unseen-42");

  await pane(page, "w1:p3").locator(".xterm-view").click();
  await streaming("control w1:p3");
  await page.close();
  await until(() => descendantsOf(listener.pid).length === 0);
});

test("a terminal that the keyboard has reached takes keys and pastes, and its links and text can be read", async (window) => {
  const { home, page, button, rows, shows, run, streaming } = window;
  const focused = () =>
    page.evaluate(
      () =>
        document.activeElement.closest("[data-pane]")?.dataset.pane ??
        document.activeElement.closest("[data-region]")?.ariaLabel,
    );
  await run("w1:p4", "tty > ~/tty; stty raw -echo; echo raw-$((6*7)); cat > ~/typed");
  await page.keyboard.press("Control+k");
  expect(await page.getByRole("option").first().innerText()).toContain("needs you");
  await page.keyboard.type("nowhere");
  await page.getByText("Nothing matches.").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("keys\n");
  await shows("w1:p4", "raw-42");
  await until(async () => (await focused())?.endsWith("w1:p4"));
  await streaming("observe w1:p4");

  await page.keyboard.press("a");
  await until(() => home.read("typed") === "a");
  await page.keyboard.press("F6");
  expect(await focused()).toBe("Projects and terminals");
  await streaming("observe w1:p4");
  await page.keyboard.press("Shift+F6");
  await page.keyboard.press("Enter");
  await page.keyboard.press("b");
  await until(() => home.read("typed") === "ab");

  const site = "https://example.com/";
  const print = (text) => writeFileSync(home.read("tty").trim(), text);
  print(`\r\n${site}plain\r\n\x1b]8;;${site}marked\x1b\\the label\x1b]8;;\x1b\\\r\n`);
  for (const [text, path] of Object.entries({ "/plain": "plain", "the label": "marked" })) {
    const { x, y } = await rows("w1:p4").locator("> div", { hasText: text }).boundingBox();
    await page.mouse.move(x + 20, y + 6);
    await page.locator(".link-target", { hasText: `${site}${path}` }).waitFor();
  }
  await page.evaluate(() => Object.assign(window, { open: (address) => Object.assign(window, { opened: address }) }));
  await page.mouse.down();
  await page.mouse.up();
  expect(await until(() => page.evaluate(() => window.opened), "the link")).toBe(`${site}marked`);

  const spoken = pane(page, "w1:p4").getByRole("listitem").filter({ hasText: "the label" });
  expect(await spoken.count()).toBe(0);
  await button("Screen reader mode").press("Enter");
  await spoken.waitFor();
  await button("Screen reader mode").press("Enter");
  await spoken.waitFor({ state: "detached" });
  // The program has not asked for the mouse, so the click has typed nothing.
  await pane(page, "w1:p4").locator("textarea").press("c");
  await until(() => home.read("typed") === "abc");

  async function sends(key, bytes) {
    const from = home.read("typed").length;
    await page.keyboard.press(key);
    await until(() => home.read("typed").length >= from + bytes.length, key);
    expect(home.read("typed").slice(from)).toBe(bytes);
  }
  const plain = {
    ArrowUp: "\x1b[A",
    "Control+ArrowLeft": "\x1b[1;5D",
    Home: "\x1b[H",
    Delete: "\x1b[3~",
    PageUp: "\x1b[5~",
    Escape: "\x1b",
    Tab: "\t",
    "Shift+Tab": "\x1b[Z",
    "Shift+Enter": "\x1b\r",
    Backspace: "\x7f",
    "Control+c": "\x03",
    "Control+k": "\x0b",
  };
  for (const [key, bytes] of Object.entries(plain)) await sends(key, bytes);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("one\ntwo é"));
  await sends(PASTE, "one\ntwo é");

  writeFileSync(home.read("tty").trim(), "\x1b[?1h\x1b[?2004hswitched");
  await shows("w1:p4", "switched");
  await sends("ArrowUp", "\x1bOA");
  await sends(PASTE, "\x1b[200~one\ntwo é\x1b[201~");

  const from = home.read("typed").length;
  await page.evaluate(() => {
    const press = (init) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", init));
    for (const [key, keyCode] of Object.entries({ ArrowDown: 40, Enter: 13 })) {
      press({ key, keyCode, isComposing: true });
      press({ key, keyCode: 229 });
    }
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "p");
    for (let round = 0; round < 10; round++) {
      press({ key: "Tab", keyCode: 9 });
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      press({ key: "ArrowUp", keyCode: 38 });
    }
  });
  const burst = "\t\x1b[200~p\x1b[201~\x1bOA".repeat(10);
  await until(() => home.read("typed").length >= from + burst.length);
  expect(home.read("typed").slice(from)).toBe(burst);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["pixels"], "a $shot.png"));
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  const pasted = await until(() => home.read("typed").slice(from + burst.length));
  const path = pasted.split("'")[1];
  expect(pasted).toBe(`\x1b[200~'${path}' \x1b[201~`);
  expect(await Bun.file(path).text()).toBe("pixels");

  const cdp = await page.context().newCDPSession(page);
  const { x, y } = await pane(page, "w1:p4").boundingBox();
  const data = { items: [], files: [home.at(".local"), home.write("beside.txt", "")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await cdp.send("Input.dispatchDragEvent", { type, x: x + 60, y: y + 80, data });
  await page.getByText("A folder cannot be sent.").waitFor();
  await until(() => home.read("typed").includes("/beside.txt "), "the path of the file beside the folder");
});

testWithTmux("in tmux, cards lie beside their pane, which gets the mouse", async (window) => {
  const { home, page, shows, chosenTab, ovvi } = window;
  await until(async () => (await ovvi(["shown"])).windows === 1, "the window");
  const tmux = await startTmux(home);
  const size = () => tmux.run("display-message", "-p", "#{pane_width}x#{pane_height}");
  const sizeAtStart = await size();
  const inPane = { env: tmux.inPane() };
  const open = (name) => ovvi(["open", home.write(name, "# Plan")], inPane);
  const first = await open("first.md");
  expect(first.shown).toBe(false);
  await page.locator(".notice", { hasText: "first.md" }).getByRole("button", { name: "Show" }).click();
  await pane(page, first.pane).waitFor();
  expect([await chosenTab(), await page.locator('[data-tab^="desk"]').count()]).toEqual(["@0", 0]);
  const [terminal, card] = [await pane(page, "%0").boundingBox(), await pane(page, first.pane).boundingBox()];
  expect(card.x).toBeCloseTo(terminal.x + terminal.width, 0);
  expect((await open("second.md")).shown).toBe(true);

  const typed = () => home.read("mouse");
  const tty = await tmux.run("display-message", "-p", "#{pane_tty}");
  await tmux.run("send-keys", "stty raw -echo; clear; echo ready-$((6*7)); cat > ~/mouse", "Enter");
  await shows("%0", "ready-42");
  async function drag(from, to) {
    const { x, y, width, height } = await pane(page, "%0").locator(".xterm-screen").boundingBox();
    const over = (column) => page.mouse.move(x + ((column - 0.5) * width) / 80, y + height / 48);
    await over(from);
    await page.mouse.down();
    await over(to);
    await page.mouse.up();
  }
  await drag(2, 6);
  await page.getByRole("button", { name: "Paused. Show the latest" }).click();
  writeFileSync(tty, "\x1b[?1002h\x1b[?1006h asked");
  await shows("%0", "asked");
  await drag(3, 7);
  await page.mouse.wheel(0, 100);
  await until(() => typed().includes("65;"));
  await page.keyboard.down(FORCE_SELECTION);
  await drag(1, 6);
  await page.keyboard.up(FORCE_SELECTION);
  await pane(page, "%0").locator(".xterm-selection > div").first().waitFor({ state: "attached" });
  writeFileSync(tty, "\x1b[?1006l plain");
  // The selection holds the screen still, and the click that ends it is not for the program.
  await drag(20, 20);
  await shows("%0", "plain");
  await drag(9, 10);
  await until(() => typed().endsWith("#*!"));
  expect(typed().split("\x1b[")).toEqual(["", "<0;3;1M", "<32;7;1M", "<0;7;1m", "<65;7;1M", "M )!", "M@*!", "M#*!"]);
  expect(await size()).toBe(sizeAtStart);
  await tmux.run("select-pane", "-d");
  await page.keyboard.press("a");
  await page.getByText("A key did not arrive.").waitFor();
});
