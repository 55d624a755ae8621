import { expect } from "bun:test";
import { writeFileSync } from "node:fs";
import { Chromium, hasChromium, pane } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testIf(hasChromium && hasTmux, "chromium and tmux");

test("a program's copy fills the browser's clipboard after the person's key, and otherwise waits for a click", async () => {
  await using home = new Home();
  const tmux = await startTmux(home, { command: "echo ready; exec sh" });
  await home.serve();
  const page = await browser.window(home, { permissions: ["clipboard-read", "clipboard-write"] });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const offer = page.getByRole("region", { name: "Text for your clipboard" });
  await pane(page, "%0").getByText("ready").waitFor();
  await page.evaluate(() => navigator.clipboard.writeText("mine"));

  writeFileSync(await tmux.run("display-message", "-p", "#{pane_tty}"), `\x1b]52;c;${btoa("unasked")}\x07`);
  await offer.getByText("unasked").waitFor();
  expect(await clipboard()).toBe("mine");
  await offer.getByRole("button", { name: "Copy" }).click();
  await offer.waitFor({ state: "detached" });
  expect(await clipboard()).toBe("unasked");

  await pane(page, "%0").locator(".xterm-view").click();
  await page.keyboard.insertText(`printf '\\033]52;c;${btoa("yanked")}\\007'\n`);
  await page.getByText("Copied 6 characters from the terminal.").waitFor();
  await until(async () => (await clipboard()) === "yanked", "the clipboard");
  expect(await offer.count()).toBe(0);
});
