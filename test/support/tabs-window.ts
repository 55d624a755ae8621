import { expect } from "bun:test";
import { type Chromium, pane, streamsOf, tab, testWithChromium } from "./browser.ts";
import { Home } from "./home.ts";
import { until } from "./wait.ts";

/**
 * A window on herdr's three tabs. Tab 1 is in view and has p1 beside p2, tab 2 has p3, and tab 3 has p4. The listener has
 * a notifier, and no clipboard.
 */
async function openTabs(browser: Chromium, home: Home) {
  home.fileDesktop();
  home.config('[[notifier]]\nrun = ["to-notified", "{title}", "{body}", "{source}"]\n');
  const [herdr, page] = await Promise.all([home.herdr(), browser.page(home)]);
  await herdr.call("pane.split", { target_pane_id: "w1:p1", direction: "right", ratio: 0.7 });
  for (const label of ["review", "keys"]) await herdr.call("tab.create", { workspace_id: "w1", label });
  await herdr.call("pane.report_agent", { pane_id: "w1:p2", source: "test", agent: "claude", state: "working" });
  await herdr.call("pane.report_agent", { pane_id: "w1:p3", source: "test", agent: "codex", state: "blocked" });
  const listener = await home.serve();
  const [requests, faults] = [[], []];
  page.context().on("request", (request) => requests.push(request.url()));
  page.on("websocket", (socket) => requests.push(socket.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  // The browser logs what the page's policy stops, which never becomes a request.
  page.on("console", (line) => /Content Security Policy/i.test(line.text()) && faults.push(line.text()));
  const { url } = (await home.ovvi(["window", "--print", "--json"])).json;
  await page.goto(url);
  await tab(page, "w1:t1").waitFor();

  const rows = (id: string) => pane(page, id).locator(".xterm-rows");
  return {
    ...{ home, herdr, page, listener, url, requests, faults, rows },
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: typeof name === "string" }),
    heading: (name: string | RegExp) => page.getByRole("heading", { name }),
    shows: (id: string, text: string) => rows(id).getByText(text).first().waitFor(),
    run: (id: string, line: string) => herdr.call("pane.send_text", { pane_id: id, text: `${line}\n` }),
    chosenTab: () => page.locator("[data-tab][aria-current]").getAttribute("data-tab"),
    streaming: (...streams: string[]) =>
      until(() => Bun.deepEquals(streamsOf(listener), streams), `the streams to be [${streams}]`),
    async ovvi(args: string[], launch = herdr.inPane()) {
      const result = await home.ovvi([...args, "--json"], launch);
      expect(result).toMatchObject({ code: 0 });
      return result.json;
    },
    async choose(id: string, paneId: string) {
      await tab(page, id).click();
      await rows(paneId).waitFor();
    },
    async takeControl(id: string) {
      await pane(page, id).locator(".xterm-view").click();
      await page.locator('[data-control="true"]').waitFor();
    },
  };
}

/** Gives each test such a window of its own. The page must ask nothing of another host, throw nothing, and leave herdr's focus. */
export function testWithTabs(browser: Chromium, test = testWithChromium) {
  return (name: string, body: (window: Awaited<ReturnType<typeof openTabs>>) => Promise<void>) =>
    test(name, async () => {
      await using home = new Home();
      const window = await openTabs(browser, home);
      await body(window);
      const hosts = new Set(window.requests.map((address) => new URL(address).host));
      expect([...hosts]).toEqual([`127.0.0.1:${new URL(window.url).port}`]);
      expect(window.faults).toEqual([]);
      const { snapshot } = await window.herdr.call("session.snapshot");
      expect(snapshot).toMatchObject({ focused_tab_id: "w1:t1", focused_pane_id: "w1:p1" });
    });
}
