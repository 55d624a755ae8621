import type { Page } from "playwright-core";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home } from "../../test/support/home.ts";
import { code, Repository } from "../../test/support/repository.ts";
import { untilPainted } from "./paint.ts";
import { coreShare } from "./processor.ts";
import { type Report, round } from "./report.ts";
import { race } from "./timing.ts";

const FILE_LINES = 500;
const LARGE_FILES = 20_000;
const IDLE_MS = 10_000;

interface Scene {
  home: Home;
  page: Page;
  listener: { pid: number };
}

export async function git(report: Report): Promise<void> {
  if (!hasChromium) return report.tell("the git card", "measured only where there is a Chromium");
  await using browser = new Chromium();
  await using home = new Home();
  const listener = await home.serve();
  const scene = { home, listener, page: await browser.window(home) };
  await opening(report, scene);
  await branches(report, scene);
  await living(report, scene);
}

/** In the page: whether a changed line has `word`, highlighted. */
function highlighted(word: string): string {
  return `[...document.querySelectorAll(".hunks ins .tok-string")].some(({ textContent }) => textContent.includes(${JSON.stringify(word)}))`;
}

async function close(page: Page): Promise<void> {
  await page.getByRole("button", { name: "Close" }).press("Enter");
  await page.locator(".git").waitFor({ state: "detached" });
}

async function opening(report: Report, { home, page }: Scene): Promise<void> {
  const trial = (lines: number): (() => Promise<number>) => {
    const repo = new Repository(home, `lines-${lines}`);
    const files = (text: string): Record<string, string> =>
      Object.fromEntries(Array.from({ length: lines / FILE_LINES }, (_, n) => [`${n}.ts`, text]));
    // Every fourth line changes, so four lines of a file make five of its diff.
    const old = code(FILE_LINES * 0.8, "old");
    repo.commit(files(old));
    repo.write(files(old.replace(/"old"(.*\n.*\n.*\n.*\n)/g, '"new"$1')));
    return async () => {
      // So that each trial fetches the viewer too.
      await page.reload();
      await page.locator(".app").waitFor();
      const ms = await untilPainted(page, highlighted("new"), () => home.ovvi(["open", "git", repo.root]));
      if (lines > 10_000) frames.push(await longestFrame(page));
      await close(page);
      return ms;
    };
  };
  const frames: number[] = [];
  const { small, large } = await race({ small: trial(10_000), large: trial(100_000) }, 5);
  report.atMost("from ovvi open to painted, 10,000 lines, median", small.median, 1000, " ms");
  report.ratio("100,000 lines, median", large.median, small.median, 12);
  report.atMost("longest frame while scrolling through 100,000 lines", Math.max(...frames), 200, " ms");
}

async function branches(report: Report, { home, page }: Scene): Promise<void> {
  const branch = (count: number, lines: number): Repository => {
    const repo = new Repository(home, `branch-${count}`);
    const files = (word: string): Record<string, string> =>
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/${n % 40}/${n}.ts`, code(lines, word)]));
    repo.git("config", "gc.auto", "0");
    repo.commit(files("old"));
    repo.git("switch", "-qc", "topic");
    repo.commit(files("new"));
    repo.git("repack", "-adq");
    return repo;
  };
  const repos = { small: branch(17, 30), large: branch(650, 67), most: branch(3000, 15) };
  // Git rereads every file that is as new as its index.
  await Bun.sleep(1100);
  for (const repo of Object.values(repos)) repo.git("status");
  const open = async (repo: Repository): Promise<number> => {
    await page.reload();
    await page.locator(".app").waitFor();
    return untilPainted(page, highlighted("new"), () => home.ovvi(["open", "git", repo.root, "branch"]));
  };
  const trial = (repo: Repository) => () => open(repo).finally(() => close(page));
  const { small, large, most } = await race(
    { small: trial(repos.small), large: trial(repos.large), most: trial(repos.most) },
    5,
  );
  report.ratio("a branch's first screen, 650 files and 87,000 lines against 17 files", large.median, small.median, 2);
  report.ratio("3,000 files against 17", most.median, small.median, 2);
  for (const [count, repo] of Object.entries({ 650: repos.large, "3,000": repos.most })) {
    await open(repo);
    await page.locator(".git .summary", { hasText: `${count} files` }).waitFor();
    await saving(report, page, repo, `in a branch of ${count} changed files`);
    await close(page);
  }
}

async function saving(report: Report, page: Page, repo: Repository, where: string): Promise<void> {
  let turn = 0;
  async function save(): Promise<number> {
    await Bun.sleep(700);
    const word = `save${++turn}`;
    return untilPainted(page, highlighted(word), () => repo.write({ "src/0/0.ts": code(3, word) }));
  }
  const { median, p95 } = (await race({ save }, 11)).save;
  report.atMost(`from a save to painted, ${where}, median`, median, 300, " ms", `p95 ${p95} ms`);
}

function longestFrame(page: Page): Promise<number> {
  return page.evaluate(`(async () => {
    const diffs = document.querySelector(".diffs");
    let longest = 0;
    for (let n = 0; n < 60; n++) {
      const start = performance.now();
      diffs.scrollTop += n % 10 === 0 ? diffs.scrollHeight / 7 : 200;
      await new Promise(requestAnimationFrame);
      longest = Math.max(longest, performance.now() - start);
    }
    return longest;
  })()`);
}

async function living(report: Report, { home, page, listener }: Scene): Promise<void> {
  for (const count of [200, LARGE_FILES]) {
    const repo = new Repository(home, `files-${count}`);
    repo.git("config", "gc.auto", "0");
    repo.commit(
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`src/${n % (count / 20)}/${n}.ts`, code(3)])),
    );
    // Git rereads every file that is as new as its index.
    await Bun.sleep(1100);
    repo.git("status");
    await home.ovvi(["open", "git", repo.root]);
    await saving(report, page, repo, `among ${count} files`);
    if (count === LARGE_FILES && process.platform === "linux") {
      const share = await coreShare(listener.pid, IDLE_MS, "with children");
      report.tell("the listener and its children while that card is idle", `${round(share)}% of a core`);
    }
    await close(page);
  }
}
