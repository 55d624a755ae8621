import { expect } from "bun:test";
import type { BrowserContextOptions } from "playwright-core";
import { Chromium, hasChromium, pane } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testIf(hasChromium && hasTmux, "chromium and tmux");

/** A terminal in control of a tmux pane that records its bytes, and the calls that an input method makes on it. */
async function openTerminal(home: Home, options?: BrowserContextOptions) {
  await startTmux(home, { command: "stty raw -echo; echo ready; exec cat > ~/typed" });
  await home.serve();
  const page = await browser.window(home, options);
  await pane(page, "%0").getByText("ready").click({ force: true });
  const field = pane(page, "%0").locator("textarea");
  const cdp = await page.context().newCDPSession(page);
  /** Android reports every edit as a key with the code 229. */
  async function edit(change: () => Promise<unknown>, commands: string[] = []) {
    const key = { key: "Unidentified", windowsVirtualKeyCode: 229 };
    await cdp.send("Input.dispatchKeyEvent", { type: "rawKeyDown", ...key, commands });
    await change();
    await cdp.send("Input.dispatchKeyEvent", { type: "keyUp", ...key });
  }
  const selectLast = (count: number) =>
    field.evaluate((box, count) => box.setSelectionRange(Math.max(box.value.length - count, 0), 1e6), count);
  let checked = 0;
  return {
    ...{ page, field, cdp, selectLast },
    commit: (text: string) => edit(() => cdp.send("Input.insertText", { text })),
    erase: () => edit(async () => {}, ["deleteBackward"]),
    /** With `again`, the composition takes the place of that many characters at the field's end. */
    async compose(text: string, again = 0) {
      const end = again && (await field.inputValue()).length;
      const range = again ? { replacementStart: end - again, replacementEnd: end } : {};
      const caret = { selectionStart: text.length, selectionEnd: text.length };
      await edit(() => cdp.send("Input.imeSetComposition", { text, ...caret, ...range }));
    },
    /** Checks what the pane has got since the last check, with ⌫ for a Backspace. */
    async got(expected: string) {
      const latest = () => home.read("typed").slice(checked).replaceAll("\x7f", "⌫");
      await until(() => latest().length >= expected.length, JSON.stringify(expected));
      expect(latest()).toBe(expected);
      checked += expected.length;
    },
  };
}

test("a phone's keyboard corrects what it typed, and nothing that came before another key", async () => {
  await using home = new Home();
  const phone = { hasTouch: true, isMobile: true, viewport: { width: 800, height: 700 } };
  const { page, field, commit, compose, erase, selectLast, got } = await openTerminal(home, phone);
  const tap = (name: string) => page.getByRole("toolbar", { name: "Keys" }).getByRole("button", { name }).tap();
  async function replace(count: number, text: string) {
    await selectLast(count);
    await commit(text);
  }

  await commit("fix teh");
  await replace(3, "the ");
  await got("fix teh⌫⌫he ");
  // Backspace undoes the correction.
  await replace(4, "teh");
  await got("⌫⌫⌫eh");

  // The previous word is composed again, shortened, and replaced by a suggestion.
  await compose("teh", 3);
  await compose("te");
  await got("⌫");
  await compose("tes");
  await commit("tests ");
  await got("sts ");
  // A swipe composes a whole word.
  await compose("now");
  await commit("now😀");
  await erase();
  await commit("\n");
  await got("now😀⌫\r");
  await erase();
  await got("⌫");

  // iOS sends real keys, and then changes the field with no key.
  await page.keyboard.type("Teh x");
  await page.keyboard.press("Backspace");
  await field.evaluate((box) => {
    box.setRangeText("The", 0, 3);
    box.dispatchEvent(new InputEvent("input", { inputType: "insertReplacementText", bubbles: true }));
  });
  await got("Teh x⌫⌫⌫⌫he ");
  await selectLast(1);
  await page.keyboard.insertText(". ");
  await got("⌫. ");
  // Dictation revises its words.
  await page.keyboard.insertText("right");
  await selectLast(5);
  await page.keyboard.insertText("write it");
  await got("right⌫⌫⌫⌫⌫write it");

  const paste = () =>
    field.evaluate((box) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", "pasted");
      box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    });
  for (const [bytes, interrupt] of Object.entries({
    "\r": () => page.keyboard.press("Enter"),
    "\t": () => page.keyboard.press("Tab"),
    "\x1b[D": () => page.keyboard.press("ArrowLeft"),
    "\x1b": () => tap("Esc"),
    pasted: paste,
  })) {
    await commit("teh");
    await interrupt();
    await replace(3, "x");
    await got(`teh${bytes}x`);
  }

  await compose("ls");
  await tap("Enter");
  await got("ls\r");
  expect(await page.locator(".composition-view.active").count()).toBe(0);
  await tap("Ctrl");
  await compose("c");
  await got("\x03");
  await compose("ok");
  await field.blur();
  await got("ok");

  await field.focus();
  await commit("teh");
  await field.evaluate((box) => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["pixels"], "shot.png"));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await until(() => home.read("typed").endsWith("shot.png "), "the file's path");
  await replace(3, "x");
  await until(() => home.read("typed").endsWith("x"), "the next letter");
  expect(home.read("typed")).toEndWith("shot.png x");
});

test("a computer's keys, dead keys and input methods each type once, and only what they commit", async () => {
  await using home = new Home();
  const { page, field, cdp, commit, compose, got } = await openTerminal(home);
  async function typesPlainKeys() {
    await page.keyboard.type("Ab  C");
    await page.keyboard.press("Backspace");
    await cdp.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Dead", windowsVirtualKeyCode: 222 });
    await cdp.send("Input.dispatchKeyEvent", { type: "keyDown", key: "é", text: "é", windowsVirtualKeyCode: 69 });
    await cdp.send("Input.dispatchKeyEvent", { type: "keyUp", key: "é", windowsVirtualKeyCode: 69 });
    await page.keyboard.insertText("🎉");
    await page.keyboard.press("Enter");
    await got("Ab  C⌫é🎉\r");
  }
  await typesPlainKeys();

  for (const steps of ["´ á", "n ni 你", "か かん 漢", "ㅎ 하 한 하", "나 나"]) {
    const texts = steps.split(" ");
    for (const text of texts.slice(0, -1)) await compose(text);
    await commit(texts.at(-1));
  }
  await compose("cancelled");
  await page.mouse.wheel(0, 1);
  await page.locator(".composition-view.active", { hasText: "cancelled" }).waitFor();
  await compose("");
  await commit("。");
  await got("á你漢하나。");

  // A right click puts the selected text in the field, for the menu to copy.
  await pane(page, "%0")
    .locator(".xterm-screen")
    .dblclick({ position: { x: 12, y: 6 } });
  await pane(page, "%0")
    .locator(".xterm-screen")
    .click({ position: { x: 12, y: 6 }, button: "right" });
  expect(await field.inputValue()).toBe("ready");
  await compose("hao");
  await commit("好");
  await got("好");

  await page.getByRole("button", { name: "Screen reader mode" }).press("Enter");
  await field.focus();
  await typesPlainKeys();
  await page.keyboard.type("spoken");
  expect(await field.inputValue()).toBe("spoken");
});
