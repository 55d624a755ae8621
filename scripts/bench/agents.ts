import type { Page } from "playwright-core";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home } from "../../test/support/home.ts";
import { hookedAgent } from "../../test/support/hooked-agent.ts";
import { code, Repository } from "../../test/support/repository.ts";
import { until } from "../../test/support/wait.ts";
import { drawn } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { race, summarise } from "./timing.ts";

const PER_REPOSITORY = 5;
const ROUNDS = 20;
const SWITCHES = 40;
/** Longer than any of the listener's own timers for an agent at work. */
const QUIET_MS = 35_000;
/** A card reads its diff once more, 5 s after the last change. */
const SETTLED_MS = 12_000;
const ANSWER = `${"It is **done**, and `npm test` passes.\n\n- One change\n- Another\n\n".repeat(5)}`;

/** Starts a listener with five agents in each repository: one asks, two have finished, and two work. */
async function crowd(home: Home, repositories: number) {
  home.fileDesktop();
  home.program("git", `echo >> "$HOME/git-runs"; exec ${Bun.which("git")} "$@"`);
  await home.serve();
  const agents = [];
  for (let at = 0; at < repositories; at++) {
    const repository = new Repository(home, `project-${at}`);
    repository.commit({ "main.ts": code(200) });
    for (let n = 0; n < PER_REPOSITORY; n++) {
      const folder = repository.worktree(`task-${n}`);
      await Bun.write(`${folder}/main.ts`, code(210 + n));
      const agent = await hookedAgent(home, folder, `Task ${n} of project ${at}.`);
      if (n === 0) agent.asksToRun("npm run migrate", "Apply the migration", "The migration is ready.");
      else if (n < 3) await agent.finishes(ANSWER);
      agents.push(agent);
    }
  }
  return agents;
}

export async function agents(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("many agents", "measured only with Chromium");
  await using browser = new Chromium();
  await using few = new Home();
  await using many = new Home();
  await crowd(few, 1);
  const all = await crowd(many, 20);
  const gitRuns = (): number => many.read("git-runs").length;
  /** Building the repositories has run git too, so each figure is a difference. */
  async function runsDuring(action: () => Promise<unknown>): Promise<number> {
    const before = gitRuns();
    await action();
    await Bun.sleep(QUIET_MS);
    return gitRuns() - before;
  }
  const work = () =>
    Promise.all(all.slice(3, 5).map((agent) => agent.hook({ hook_event_name: "PostToolUse", tool_name: "Edit" }).done));
  report.atMost("git runs with no window, while agents work", await runsDuring(work), 0, "");

  const [small, began] = [await browser.window(few, { unused: true }), Date.now()];
  const large = await browser.window(many, { unused: true });
  await until(async () => (await large.locator(".home .change-count").count()) === all.length, "every count", 120_000);
  report.tell("every agent's changes are counted after", `${Date.now() - began} ms`);
  await Bun.sleep(2000);
  report.atMost("git runs with a window, while nothing changes", await runsDuring(async () => {}), 0, "");

  await Promise.all([timeEachLoad(small, PER_REPOSITORY), timeEachLoad(large, all.length)]);
  const toEveryRow: number[] = [];
  async function hundred(): Promise<number> {
    const [screen, everyRow] = await load(large);
    toEveryRow.push(everyRow);
    return screen;
  }
  const times = await race({ five: async () => (await load(small))[0], hundred }, ROUNDS);
  report.ratio("a new page to Home with 100 agents, against 5", times.hundred.median, times.five.median, 1.3);
  report.tell("until the rows below the screen are there too", `${round(summarise(toEveryRow).median)} ms`);

  const samples = [];
  for (let n = 0; n <= SWITCHES; n++)
    samples.push(await switchTo(large, `Task ${n % PER_REPOSITORY} of project ${n % 19}.`));
  const { median, p95 } = summarise(samples.slice(1));
  report.atMost("a click on another agent to its conversation, median", median, 100, " ms", `p95 ${round(p95)} ms`);

  await large.locator(".agent-tabs").getByText("Changes").click();
  await large.locator(".line").first().waitFor();
  await Bun.sleep(SETTLED_MS);
  report.atMost(
    "git runs with an agent's changes in view, while nothing changes",
    await runsDuring(async () => {}),
    0,
    "",
  );
}

/** The page times itself, because Playwright can ask it only some time after it has loaded. */
function timeEachLoad(page: Page, agents: number): Promise<unknown> {
  const last = (selector: string): string => `[...document.querySelectorAll("${selector}")].at(-1)`;
  const fills = (selector: string): string =>
    `(document.querySelectorAll("${selector}").length === ${agents} || ${last(selector)}?.getBoundingClientRect().bottom >= innerHeight)`;
  const conditions = [
    `${fills(".home-row")} && ${fills(".agent-link")}`,
    `document.querySelectorAll(".home-row").length === ${agents}`,
  ];
  return page.addInitScript(
    `globalThis.times = Promise.all([${conditions.map(drawn)}]).then((all) => all.map((at) => at - performance.timeOrigin))`,
  );
}

/** Gives the times from a reload's start until Home and the sidebar fill the screen, and until Home has every row. */
async function load(page: Page): Promise<[number, number]> {
  await Bun.sleep(1000);
  await page.reload();
  return page.evaluate("globalThis.times");
}

async function switchTo(page: Page, title: string): Promise<number> {
  const link = page.locator(".agent-link").getByText(title, { exact: true });
  await link.scrollIntoViewIfNeeded();
  await Bun.sleep(600);
  const isDrawn = drawn(
    `document.querySelector('.chat [data-kind="prompt"]')?.textContent === ${JSON.stringify(title)}`,
  );
  await page.evaluate(`addEventListener("click", () => {
    const began = Date.now();
    globalThis.watch = ${isDrawn}.then((at) => at - began);
  }, { capture: true, once: true })`);
  await link.click();
  return page.evaluate("globalThis.watch");
}
