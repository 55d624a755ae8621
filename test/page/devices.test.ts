import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";

const browser = Chromium.forFile();

async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

testWithChromium("by keyboard alone, a device is paired, listed with its scope, renamed and revoked", async () => {
  await using home = await Home.serving();
  const desk = await browser.window(home);
  await desk.evaluate('location.hash = "home&panel=devices"');
  const panel = desk.getByRole("complementary", { name: "Devices" });
  const rows = panel.getByRole("list", { name: "Paired devices" }).getByRole("listitem");
  await rows.getByText("Full access · this browser").waitFor();

  await panel.getByLabel("The device's name").fill("Pixel <b>9</b>");
  await press(desk, "Enter");
  const url = await panel.getByRole("textbox", { name: "Address" }).inputValue();
  expect(await panel.locator(":focus").innerText()).toBe("Pair Pixel <b>9</b>");
  const phone = await browser.page(home);
  await phone.goto(url);
  await phone.locator(".app").waitFor();
  await panel.getByRole("form", { name: "Pixel <b>9</b>" }).getByText("Answer only · last used").waitFor();
  await panel.getByRole("form", { name: "A new device" }).locator(":focus").waitFor();

  await panel.getByRole("button", { name: "Rename Pixel" }).press("Enter");
  await desk.keyboard.type("Phone\n");
  await panel.getByRole("button", { name: "Rename Phone" }).and(desk.locator(":focus")).waitFor();

  // Cancel gets the focus, so a second Enter revokes nothing.
  await press(desk, "Tab", "Enter", "Enter");
  expect((await home.ovvi(["device", "list", "--json"])).json).toHaveLength(2);
  await press(desk, "Tab", "Enter");
  await panel.getByText(/Its page will be cleared.*Still paired: this browser\..*still gets pushes/).waitFor();
  await expectAccessible(desk);
  await press(desk, "Shift+Tab", "Enter");
  await phone.getByText("This browser is not paired").waitFor();
  await phone.waitForFunction(() => localStorage.getItem("ovvi.credential") === null);
  expect(await phone.locator(".app").count()).toBe(0);
  await rows.nth(1).waitFor({ state: "detached" });
  expect(await rows.innerText()).toContain("this browser");
  expect(await desk.locator(":focus").getAttribute("aria-label")).toBe("Devices");
});
