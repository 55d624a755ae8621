import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { Chromium, hasChromium, tab } from "../support/browser.ts";
import { Home, OVVI } from "../support/home.ts";
import { addHost } from "../support/machines.ts";
import { testIf } from "../support/needs.ts";
import { invite } from "../support/paired-window.ts";
import { viaHost } from "../support/ssh.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && hasTmux, "chromium and tmux");
const browser = Chromium.forFile();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const atHome = (page: Page) => page.getByRole("region", { name: "Home" }).waitFor();
const back = (page: Page) => page.evaluate("history.back()");

test("on a phone, a review's link outlasts pairing and opens the card, and Back leads to Home", async () => {
  await using home = new Home();
  await home.serve();
  home.write("plan.md", "# Move the cache\n");
  const review = home.spawn([OVVI, "review", "plan.md"]);
  const { id } = await until(async () => (await home.ovvi(["inbox", "--json"])).json.pending[0], "the review");
  const { port, code } = await invite(home, { device: "phone" });
  const page = await browser.page(home, PHONE);
  await page.goto(`http://127.0.0.1:${port}/#item=${id}`);
  await page.getByLabel("Pairing address").fill(`http://127.0.0.1:${port}/#code=${code}`);
  await button(page, "Pair").tap();
  await page.getByRole("heading", { name: "Move the cache" }).waitFor();
  await back(page);
  await atHome(page);
  await page.reload();
  await page.locator('.pending-item[aria-disabled="false"]').waitFor();
  expect(new URL(page.url()).hash).toBe("#home");
  await page.goForward();
  await page.reload();
  await button(page, "Approve").tap();
  expect((await review.done).code).toBe(0);

  await atHome(page);
  home.spawn([OVVI, "review", "plan.md"]);
  await button(page, "Review").waitFor();
  expect(new URL(page.url()).hash).toBe("#home");
});

test("a review's link reopens a card that was closed, and says why when it cannot", async () => {
  await using home = new Home();
  const [box] = await Promise.all([viaHost(home), home.serve()]);
  const gate = home.program("gate", 'if [ -e ~/locked ]; then exit 255; fi; echo $$ > ~/link; exec "$@"');
  await addHost(home, "box", { via: `${gate} ${box.via}` });
  box.write("plan.md", "# Move the cache\n");
  box.spawn([OVVI, "review", "plan.md"]);
  const { id } = await until(async () => (await home.ovvi(["inbox", "--json"])).json.pending[0], "the review");
  const page = await browser.window(home);
  const follow = () => page.evaluate(`location.hash = "item=${id}"`);
  const plan = page.getByRole("heading", { name: "Move the cache" });
  await follow();
  await plan.waitFor();
  await button(page, "Close").press("Enter");
  await plan.waitFor({ state: "detached" });
  await follow();
  await plan.waitFor();

  home.write("locked", "");
  process.kill(Number(home.read("link")));
  await page.getByRole("heading", { name: "box is not connected" }).waitFor();
  await follow();
  await page.locator(".missed-link", { hasText: "machine is not connected" }).waitFor();
  await page.getByRole("region", { name: "Home" }).getByText("Please review").waitFor();
  await button(page, "Dismiss the review").press("Enter");
  await page.getByText("Please review").waitFor({ state: "detached" });
  await page.reload();
  await follow();
  await page.locator(".missed-link", { hasText: "has ended" }).waitFor();
});

test("Back closes a panel or the editor, skips those that were closed, and returns to the last tab", async () => {
  await using home = new Home();
  const tmux = await startTmux(home);
  await tmux.run("new-window", "-d", "-n", "second");
  await home.serve();
  const page = await browser.window(home);
  const shows = (id: string) => tab(page, id).and(page.locator("[aria-current=page]")).waitFor();
  await shows("@0");
  await tab(page, "@1").click();
  const inbox = page.getByRole("complementary", { name: "Inbox" });
  await button(page, "Inbox").click();
  for (const id of ["@0", "@1"]) await tab(page, id).click();
  await page.reload();
  await inbox.waitFor();
  await back(page);
  await inbox.waitFor({ state: "detached" });
  await shows("@1");

  home.spawn([OVVI, "edit", home.write("message.txt", "Draft")]);
  await button(page, "Edit").click();
  await page.locator(".cm-focused").waitFor();
  await page.keyboard.type("A ");
  await back(page);
  await button(page, "Continue editing").waitFor();

  const entries = () => page.evaluate("history.length");
  const before = await entries();
  for (const _ of [1, 2, 3]) for (const key of ["Control+Shift+K", "Escape"]) await page.keyboard.press(key);
  expect(await entries()).toBe(before);
  await back(page);
  await shows("@0");
});

test("the words that follow Back out of the palette do not reach the terminal", async () => {
  await using home = new Home();
  const tmux = await startTmux(home, { command: "printf 'ready '; exec cat" });
  await home.serve();
  const page = await browser.window(home);
  await page.locator(".xterm-rows").getByText("ready").waitFor();
  await page.locator(".terminal-card").click();
  await page.keyboard.press("Control+Shift+K");
  await page.getByRole("combobox").fill("wind");
  await back(page);
  await page.getByRole("combobox").waitFor({ state: "detached" });
  await page.keyboard.type("ow");
  await page.keyboard.press("Escape");
  await page.keyboard.type("mine");
  await tmux.shows("mine");
  expect((await tmux.screen()).trim()).toBe("ready mine");
});

test("a reload stays with a session that has ended, and a bookmark of it opens Home", async () => {
  await using home = new Home();
  const tmux = await startTmux(home);
  await home.serve();
  const page = await browser.window(home);
  await page.locator(".xterm").waitFor();
  const bookmark = page.url();
  await tmux.run("kill-server");
  await page.getByText("is not running").waitFor();
  await page.reload();
  await page.getByText("is not running").waitFor();
  await page.goto("about:blank");
  await page.goto(bookmark);
  await atHome(page);
});

test("a script in a card cannot move the window through its history", async () => {
  await using home = new Home();
  const html = "<button onclick='history.back(); history.go(-2); this.textContent = \"Tried\"'>Try</button>";
  using site = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => new Response(new Blob([html], { type: "text/html" })),
  });
  await home.serve();
  const page = await browser.window(home);
  await home.ovvi(["open", `http://localhost:${site.port}/`]);
  const frame = page.frameLocator("iframe");
  await page.locator(".guarded").hover();
  await frame.getByText("Try").click();
  await frame.getByText("Tried").waitFor();
  // The browser makes its moves through the history in order, so this one comes after the frame's.
  await button(page, "Inbox").click();
  await back(page);
  await page.getByRole("complementary", { name: "Inbox" }).waitFor({ state: "detached" });
  expect(page.url()).toContain("session=desk");
});
