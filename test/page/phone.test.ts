import { expect } from "bun:test";
import { Chromium, hasChromium, setHidden } from "../support/browser.ts";
import { Home, OVVI } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";

const test = testIf(hasChromium && hasTmux, "chromium and tmux");
const browser = Chromium.forFile();

test("a phone opens on Home, has a terminal's keys, replaces a dead socket, and answers above its keyboard", async () => {
  await using home = new Home();
  const tmux = await startTmux(home, { command: "stty raw -echo; echo ready; exec cat -ut" });
  await home.serve();
  const page = await browser.page(home, { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true });
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  let cut = () => {};
  await page.routeWebSocket(/rpc$/, (socket) => {
    const server = socket.connectToServer();
    cut = () => server.onMessage(() => {});
  });
  await page.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
  await page.getByRole("region", { name: "Home" }).waitFor();

  const manifest = await page.locator("link[rel=manifest]").evaluate(async ({ href }) => (await fetch(href)).json());
  const icon = await fetch(new URL(manifest.icons[0].src, page.url()));
  expect(icon.headers.get("content-type")).toBe("image/png");

  await button("Projects").tap();
  // The keys that are typed while xterm.js is held back are kept for it.
  const shown = Promise.withResolvers<void>();
  await page.route(/chunk-\w+\.js$/, (route) => shown.promise.then(() => route.continue()));
  await page.locator(".sidebar").getByText("first").tap();
  await page.locator(".terminal-card").tap();
  for (const key of ["H", "i", "Backspace"]) await page.keyboard.press(key);
  shown.resolve();
  await tmux.shows("Hi^?");
  await page.locator(".xterm").getByText("ready").waitFor();
  for (const key of ["Esc", "Tab", "Arrow up", "Ctrl"]) await button(key).tap();
  await page.keyboard.type("cc");
  await tmux.shows("^[^I^[[A^Cc");
  await button("Home").tap();

  const event = { hook_event_name: "PermissionRequest", session_id: "s", cwd: home.at(""), tool_name: "ExitPlanMode" };
  const plan = home.spawn([OVVI, "hook", "claude"], {
    stdin: JSON.stringify({ ...event, tool_input: { plan: "A step.\n\n".repeat(40) } }),
  });
  await page.locator(".plan .reviewed").getByText("A step.").last().waitFor();
  const approve = await button("Approve").boundingBox();
  expect(approve.y + approve.height).toBeLessThanOrEqual(640);
  await plan.stop();
  await button("Approve").waitFor({ state: "detached" });

  cut();
  const asked = home.ovvi(["ask", "Which way?\n\n".repeat(8), "--text"]);
  await setHidden(page, false);
  await page.getByLabel("Your answer").focus();
  // As in Safari, whose keyboard covers the page and does not resize it.
  await page.evaluate(`{
    Object.defineProperty(visualViewport, "height", { value: 340 });
    visualViewport.dispatchEvent(new Event("resize"));
  }`);
  await page.keyboard.type("Left\nthen right");
  await page.locator('.pending-item[aria-disabled="false"]').waitFor();
  const { x, y, height } = await button("Send").boundingBox();
  expect(height).toBeGreaterThanOrEqual(44);
  expect(y + height).toBeLessThanOrEqual(340);
  await page.touchscreen.tap(x + 20, y + 20);
  expect((await asked).stdout).toBe("Left\nthen right\n");
});
