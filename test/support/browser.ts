import { afterAll } from "bun:test";
import { type Browser, type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import type { Home } from "./home.ts";
import { testIf } from "./needs.ts";
import { descendantsOf } from "./process.ts";
import { ON_MAC } from "./system.ts";
import { until } from "./wait.ts";

const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const CHROMIUM =
  process.env.OVVI_TEST_CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome", MAC_CHROME].map((name) => Bun.which(name)).find(Boolean);
/** The same engine with no toolbar to draw, which takes a quarter less time. It cannot post a notification. */
const HEADLESS_SHELL = process.env.OVVI_TEST_CHROMIUM ?? Bun.which("chromium-headless-shell") ?? CHROMIUM;

/** Chromium heeds only the last such list, so this one repeats what Playwright turns off. */
const PLAYWRIGHT_DISABLES = `AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades
  HttpsFirstBalancedModeAutoEnable LensOverlay MediaRouter PaintHolding SuppressFullscreenFromUnfocusedView
  ThirdPartyStoragePartitioning AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying
  AimEnabled PreconnectToSearch`.split(/\s+/);
/** For each profile it would load its address bar's menus and a spare process, which cost more than our page does. */
const UNSEEN_WORK = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"];

/** With these, a page's notification would appear on the desktop of whoever runs the tests. */
const DESKTOP_BANNERS = ["NativeNotifications", "SystemNotifications"];

type PageOptions = BrowserContextOptions & { unused?: boolean };

export const hasChromium = Boolean(CHROMIUM);
export const testWithChromium = testIf(hasChromium, "chromium");

/** One Chromium, started when the first page is wanted. */
export class Chromium {
  private launched?: Promise<Browser>;

  constructor(
    private readonly flags: string[] = [],
    private readonly program = CHROMIUM,
  ) {}

  /** For a test file, which has it closed at its end. */
  static forFile({ notifies = false } = {}) {
    const browser = new Chromium([], notifies ? CHROMIUM : HEADLESS_SHELL);
    afterAll(() => browser[Symbol.asyncDispose]());
    return browser;
  }

  /**
   * A blank page in a profile of its own, which is closed with `home`. Unless the profile is `unused`, its person last
   * looked at a tab that has closed since, so a window opens on the multiplexer's tab and not on Home.
   */
  async page(home: Home, { unused, ...options }: PageOptions = {}) {
    this.launched ??= chromium.launch({
      executablePath: process.getuid() === 0 && !ON_MAC ? `${import.meta.dir}/ordinary-priority.sh` : this.program,
      env: { ...process.env, OVVI_TEST_CHROMIUM: this.program },
      args: [
        "--disable-gpu",
        "--disable-quic",
        ...this.flags,
        `--disable-features=${[...PLAYWRIGHT_DISABLES, ...UNSEEN_WORK, ...DESKTOP_BANNERS].join()}`,
      ],
    });
    const context = await (await this.launched).newContext({ viewport: { width: 1280, height: 800 }, ...options });
    context.setDefaultTimeout(15_000);
    if (!unused)
      await context.addInitScript(`if (window === top && origin !== "null") localStorage["ovvi.tab"] ??= "[]"`);
    home.defer(() => context.close());
    return context.newPage();
  }

  /** A window of the listener that runs in `home`, paired and connected. */
  async window(home: Home, options?: PageOptions) {
    const page = await this.page(home, options);
    await page.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
    await page.locator(".app").waitFor();
    return page;
  }

  async [Symbol.asyncDispose]() {
    await (await this.launched)?.close();
  }
}

export function pane(page: Page, id: string) {
  return page.locator(`[data-pane="${id}"]`);
}

export function tab(page: Page, id: string) {
  return page.locator(`[data-tab="${id}"]`);
}

/** Chooses an entry of the bar's menu. */
export async function chooseInMenu(page: Page, name: string | RegExp) {
  await page.getByRole("button", { name: /^More(,|$)/ }).click();
  await page.locator(".window-menu").getByRole("button", { name }).click();
}

/** Playwright keeps every page visible, so this stands in for a change of browser tab. */
export function setHidden(page: Page, hidden: boolean) {
  return page.evaluate(`{
    Object.defineProperty(document, "hidden", { value: ${hidden}, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }`);
}

/** The terminal streams that a listener runs, each as `observe w1:p1` or `control w1:p1`. */
export function streamsOf(listener: { pid: number }) {
  const streams = descendantsOf(listener.pid).flatMap(
    ({ command }) => /terminal session (\w+ \S+)/.exec(command)?.[1] ?? [],
  );
  // A stream is more than one process.
  return [...new Set(streams)].sort();
}

/** For a frame that may be replaced meanwhile. Playwright's own wait fails if the old frame's process ends under it. */
export async function appearsInFrame(locator: Locator) {
  await until(() => locator.isVisible(), String(locator));
}
