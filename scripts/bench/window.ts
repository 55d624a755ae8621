import type { Page } from "playwright-core";
import { Chromium, hasChromium, pane, streamsOf, tab } from "../../test/support/browser.ts";
import { type HerdrHere, Home, OVVI } from "../../test/support/home.ts";
import { descendantsOf, residentMegabytes } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";
import { drawn } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { program, race, summarise, type Trial } from "./timing.ts";

const FLOOD_MS = 30_000;

export async function window(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("the window", "measured only where there is a Chromium");
  for (const measure of [opening, crowded, flooded]) {
    await using browser = new Chromium();
    await using home = new Home();
    const herdr = await home.herdr();
    const listener = await home.serve();
    await measure(report, { browser, home, herdr, listener });
  }
}

interface Scene {
  browser: Chromium;
  home: Home;
  herdr: HerdrHere;
  listener: { pid: number };
}

const has = (selector: string): string => `document.querySelector(${JSON.stringify(selector)})`;

async function checkEffect(report: Report, name: string, page: Page, { home, herdr }: Scene): Promise<void> {
  const trial = (command: string, condition: string): Trial => {
    const call = program(home, [OVVI, command, "w1:p1"], herdr.inPane().env);
    return async () => {
      await page.evaluate(`void (globalThis.effect = ${drawn(condition)})`);
      await call();
      const answered = Date.now();
      return (await page.evaluate<number>("effect")) - answered;
    };
  };
  const times = await race(
    { float: trial("float", has(".floats")), unfloat: trial("unfloat", `!${has(".floats")}`) },
    60,
  );
  const slower = times.float.p95 > times.unfloat.p95 ? times.float : times.unfloat;
  report.atMost(`${name}, p95`, slower.p95, 50, " ms", `median ${slower.median} ms`);
}

async function opening(report: Report, scene: Scene): Promise<void> {
  const { browser, home } = scene;
  const samples: number[] = [];
  for (let n = 0; n < 9; n++) {
    const page = await browser.page(home);
    await page.addInitScript(`globalThis.sidebar = ${drawn(has("[data-tab]"))}`);
    await page.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
    samples.push(await page.evaluate<number>("sidebar.then((time) => time - performance.timeOrigin)"));
    await page.context().close();
  }
  report.atMost("first paint with the sessions, in a new profile, median", summarise(samples).median, 500, " ms");
  await checkEffect(report, "from a command's answer to its effect", await browser.window(home), scene);
}

async function crowded(report: Report, scene: Scene): Promise<void> {
  const { browser, home, herdr, listener } = scene;
  for (let n = 0; n < 50; n++) {
    const first = n === 0 ? "w1:p1" : (await herdr.call("tab.create", { workspace_id: "w1" })).root_pane.pane_id;
    for (const direction of ["right", "down", "right"])
      await herdr.call("pane.split", { target_pane_id: first, direction });
  }
  const page = await browser.window(home);
  await until(async () => (await page.locator("[data-tab]").count()) === 50);
  const timed = (action: string, condition: string): Promise<number> =>
    page.evaluate(`(async (start) => { ${action}; return (await ${drawn(condition)}) - start; })(Date.now())`);

  let turn = 0;
  async function choose(): Promise<number> {
    const row = `document.querySelectorAll("[data-tab]")[${++turn}]`;
    const ms = await timed(`${row}.click()`, `${row}.ariaCurrent`);
    await page.evaluate(
      drawn(`[...document.querySelectorAll(".xterm-rows")].filter((rows) => rows.textContent.trim()).length === 4`),
    );
    return ms;
  }
  const { choose: chosen } = await race({ choose }, 30);
  report.atMost("among 200 panes, choosing a tab of 4, median", chosen.median, 100, " ms", `p95 ${chosen.p95} ms`);
  async function search(): Promise<number> {
    const ms = await timed(`${has(".jump")}.click()`, has("#match-0"));
    await timed(`${has(".jump")}.click()`, `!${has("#match-0")}`);
    return ms;
  }
  const { search: searched } = await race({ search }, 30);
  report.atMost("among 200 panes, opening the palette, median", searched.median, 100, " ms", `p95 ${searched.p95} ms`);
  const streams = streamsOf(listener).length;
  report.check("terminals that stream, with 4 of 200 in view", streams === 4, String(streams));
  await tab(page, "w1:t1").click();
  await until(() => streamsOf(listener).includes("observe w1:p1"));
  await checkEffect(report, "among 200 panes, from an answer to its effect", page, scene);
}

async function flooded(report: Report, scene: Scene): Promise<void> {
  if (process.platform !== "linux") return report.tell("memory", "measured on Linux only");
  const { browser, home, herdr, listener } = scene;
  const page = await browser.window(home);
  const devtools = await page.context().newCDPSession(page);
  // A screen full of y never changes, so herdr would have next to nothing to send.
  await herdr.call("pane.send_text", { pane_id: "w1:p1", text: "yes 'the quick brown fox jumps' | cat -n\n" });
  await pane(page, "w1:p1")
    .getByText(/\d\s+the quick/)
    .first()
    .waitFor();

  async function afterFlood(): Promise<Record<string, number>> {
    await Bun.sleep(FLOOD_MS);
    await devtools.send("HeapProfiler.collectGarbage");
    const renderers = descendantsOf(process.pid).filter(({ command }) => command.includes("--type=renderer"));
    return {
      listener: residentMegabytes(listener.pid),
      "page's heap": (await devtools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20,
      "page's process": Math.max(...renderers.map(({ pid }) => residentMegabytes(pid))),
    };
  }
  // The first stretch compiles the hot code and sizes the heaps, which is no leak.
  const [warm, after] = [await afterFlood(), await afterFlood()];
  for (const [name, before] of Object.entries(warm)) {
    const now = after[name] ?? 0;
    report.atMost(
      `${name} after ${FLOOD_MS / 1000} s more of yes`,
      now / before,
      1.1,
      "×",
      `${round(now)} MB against ${round(before)} MB`,
    );
  }
}
