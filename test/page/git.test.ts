import { expect } from "bun:test";
import { chmodSync, renameSync, rmSync } from "node:fs";
import { Chromium, hasChromium, setHidden } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { addHost } from "../support/machines.ts";
import { testIf } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

async function open(home: Home, words: string[], asker = home) {
  const { code, stderr } = await asker.ovvi(["open", "git", ...words]);
  expect({ code, stderr }).toMatchObject({ code: 0 });
  const page = await browser.window(home);
  const file = (path: string) => page.getByRole("region", { name: path, exact: true });
  return { page, file, list: page.getByRole("navigation", { name: "Changed files" }) };
}

test("every sort of change is listed and drawn, in both layouts, and a commit has its message", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ "a.ts": code(9), ends: "one\n", gone: "x\n", old: code(5, "moved"), run: "r\n" });
  repo.write({ "a.ts": code(9).replace('"value", 6', '"other", 6'), ends: "one\r\n", image: new Uint8Array([0]) });
  repo.write({ "é #1.html": "<img src=x onerror=alert(1)>", latin: new Uint8Array([0xe9, 10]) });
  rmSync(`${repo.root}gone`);
  renameSync(`${repo.root}old`, `${repo.root}new`);
  chmodSync(`${repo.root}run`, 0o755);
  await home.serve();
  const { page, file, list } = await open(home, ["repo"]);

  await file("a.ts").locator("ins .tok-keyword").first().waitFor();
  expect(await list.getByRole("button").allTextContents()).toEqual([
    "Ma.ts +1−1",
    "Mends +1−1",
    "Dgone −1",
    "Aimage ",
    "Alatin +1",
    "Rnew ",
    "Mrun ",
    "Aé #1.html +1",
  ]);
  expect(await file("a.ts").locator(".word").allTextContents()).toEqual(["value", "other"]);
  expect(await page.locator(".git .notes").allTextContents()).toEqual([
    "binary, or over 16 MiB",
    "not UTF-8: ‹E9› stands for a byte",
    "from old",
    "now executable",
  ]);
  expect(await file("ends").locator("ins").getAttribute("data-note")).toBe("CRLF");
  expect(await file("é #1.html").locator("ins").textContent()).toBe("<img src=x onerror=alert(1)>");

  await page.locator(".summary").click();
  for (const key of "vjv") await page.keyboard.press(key);
  await page.locator(".summary", { hasText: "2 viewed" }).waitFor();
  expect(await file("gone").getByLabel("Viewed").isChecked()).toBe(true);
  expect(await file("a.ts").locator(".line").count()).toBe(0);
  await page.keyboard.press("/");
  await page.getByLabel("Find in the diff").pressSequentially('"OTHER", 6');
  await page.getByText("1 of 1").waitFor();
  const marked = () => page.evaluate(() => [...(CSS.highlights.get("chosen-match") ?? [])].join());
  await until(async () => (await marked()) === '"other", 6', "the match in a folded file");
  await page.keyboard.press("Escape");
  repo.write({ gone: "back\n" });
  await page.locator(".summary", { hasText: "1 viewed" }).waitFor();

  await page.getByRole("button", { name: "Side by side" }).click();
  const numbers = await file("a.ts").locator(".pair:has(del):has(ins) .number").all();
  expect(await Promise.all(numbers.map((number) => number.getAttribute("data-number")))).toEqual(["7", "7"]);

  repo.commit({}, "Tidy <b>up</b>\n\nBecause it was time.");
  await page.getByText("No uncommitted changes").waitFor();
  await home.ovvi(["open", "git", "repo", "HEAD", "--replace", "desk:1"]);
  await page.getByRole("heading", { name: "Tidy <b>up</b>" }).waitFor();
  expect(await page.locator(".commit .message").textContent()).toBe("Because it was time.");
  expect(await list.getByRole("button").count()).toBe(8);
  await page.getByLabel("Change to show").selectOption("Uncommitted changes");
  await page.getByText("No uncommitted changes").waitFor();
});

test("a long diff draws only what is near, and keeps its place through saves and a change of layout", async () => {
  await using home = new Home();
  const repo = new Repository(home);
  repo.commit({ "b.ts": code(2000) });
  repo.write({ "b.ts": code(2000, "edited"), "c.ts": code(2000, "new") });
  await home.serve();
  const { page, file, list } = await open(home, ["repo"]);
  await list.getByRole("button", { name: "c.ts" }).click();
  await file("c.ts").getByText("item0").waitFor();
  await page.locator(".diffs").evaluate((diffs) => diffs.scrollBy(0, 20_000));
  const line = file("c.ts").locator(".line", { hasText: "item1010 " });
  const top = async () => Math.round((await line.boundingBox()).y);
  const before = await top();
  expect(await page.locator(".line").count()).toBeLessThan(400);

  repo.write({ "a/new/folder.ts": code(50), "c.ts": code(300, "above") + code(2000, "new") });
  await page.locator(".summary", { hasText: "+4,350" }).waitFor();
  expect(await top()).toBe(before);
  await page.getByRole("button", { name: "Side by side" }).click();
  expect(await top()).toBe(before);

  await setHidden(page, true);
  repo.write({ "b.ts": code(2000) });
  await setHidden(page, false);
  await page.locator(".summary", { hasText: "2 files" }).waitFor();
  expect(await top()).toBe(before);

  await page.reload();
  await until(async () => (await top()) === before, "the place after a reload");
  const firstLine = () =>
    page.locator(".diffs").evaluate((diffs) => {
      const rows = [...diffs.querySelectorAll("[data-line]")];
      return rows.find((row) => row.getBoundingClientRect().bottom > diffs.getBoundingClientRect().top + 1)
        ?.textContent;
    });
  const first = await firstLine();
  await page.setViewportSize({ width: 380, height: 700 });
  await until(async () => (await line.boundingBox()).height > 20, "lines to wrap");
  await until(async () => (await firstLine()) === first, "the place in a narrow card");
});

test("another machine's repository is followed, and its loss is told", async () => {
  await using home = new Home();
  const host = await viaHost(home);
  const repo = new Repository(host);
  repo.write({ "there.txt": "first\n" });
  await home.serve();
  await addHost(home, "box", host);
  await until(() => host.list(".cache/ovvi/presence").length > 0);
  const { page, file } = await open(home, ["repo"], host);
  await file("there.txt").getByText("first").waitFor();
  repo.write({ "there.txt": "second\n" });
  await file("there.txt").getByText("second").waitFor();
  renameSync(`${repo.root}.git`, host.at("aside"));
  await page.getByText("not a git repository").waitFor();
  renameSync(host.at("aside"), `${repo.root}.git`);
  await page.locator(".caution").waitFor({ state: "detached" });
});
