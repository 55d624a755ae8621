import { expect } from "bun:test";
import { Chromium, pane, tab } from "../support/browser.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile({ notifies: true });
const test = testWithTabs(browser);
const MARKUP = '<img src=x onerror="window.injected=1"><b>bold</b>';

test("a notification shows as text, in the inbox and then as the browser's own, and leads to its pane", async (window) => {
  const { home, herdr, page, button, chosenTab, ovvi, choose } = window;
  await choose("w1:t3", "w1:p4");
  const text = `${MARKUP}\x1b[31m`;
  await herdr.call("pane.rename", { pane_id: "w1:p4", label: text });
  await herdr.call("tab.rename", { tab_id: "w1:t3", label: text });
  await herdr.call("workspace.rename", { workspace_id: "w1", label: text });
  expect((await ovvi(["notify", text, text], herdr.inPane("w1:p2"))).via).toContain("desktop");
  await button("Inbox, 1 unread").click();
  const places = [".notice h2", ".notice .detail", ".pane h2", ".bar .here", ".sidebar h3", ".entry strong"];
  for (const place of places) await page.locator(place, { hasText: MARKUP }).waitFor();
  expect(await page.locator("#app img, #app b").count()).toBe(0);
  expect(await page.evaluate(() => window.injected)).toBeUndefined();

  await page.locator(".entry").click();
  await pane(page, "w1:p2").waitFor();
  expect(await chosenTab()).toBe("w1:t1");
  await button("Inbox").waitFor();
  // Nobody dismisses it.
  await page.locator(".notice").waitFor({ state: "detached" });

  await page.context().grantPermissions(["notifications"]);
  await page.evaluate(() => {
    window.Notification = class extends Notification {
      constructor(...args) {
        super(...args);
        window.banner = this;
      }
    };
    dispatchEvent(new Event("focus"));
  });
  // The listener hears of the permission before it hears of this.
  await tab(page, "w1:t3").click();
  await until(async () => (await ovvi(["shown"])).shown.includes("w1:p4"));
  expect((await ovvi(["notify", "Built", "No warnings"], herdr.inPane("w1:p3"))).via).toEqual(["inbox", "window"]);
  expect(home.read("notified")).not.toContain("Built");
  expect(await page.evaluate(() => `${banner.title}: ${banner.body}`)).toMatch(
    /^Built: No warnings\novvi-\w+ · codex on This \w+$/,
  );
  await page.evaluate(() => banner.dispatchEvent(new Event("click")));
  await pane(page, "w1:p3").waitFor();
});

test("Copy fills the browser's clipboard and answers the agent, and Cancel does neither", async (window) => {
  const { home, page, button, ovvi } = window;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await until(async () => (await ovvi(["shown"])).windows === 1, "the window");
  const text = `${"é✓ long\n".repeat(20_000)}end`;
  const copied = home.ovvi(["copy"], { stdin: text });
  await button("Copy").click();
  expect((await copied).code).toBe(0);
  await page.locator(".click-request").waitFor({ state: "detached" });
  const cancelled = home.ovvi(["copy"], { stdin: "unwanted" });
  await button("Cancel").click();
  expect((await cancelled).stderr).toContain("declined");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
});
