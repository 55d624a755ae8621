import { expect } from "bun:test";
import type { Locator, Page } from "playwright-core";
import { fakeAgent } from "../support/agent.ts";
import { Chromium, hasChromium, pane, tab } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { code, Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

/** Waits until the view has kept its height and its position for ten frames. */
const settled = (view: Locator) =>
  view.evaluate(async (it) => {
    for (let [same, last] = [0, ""]; same < 10; await new Promise(requestAnimationFrame)) {
      const now = `${it.scrollTop} ${it.scrollHeight}`;
      [same, last] = [now === last ? same + 1 : 0, now];
    }
  });

async function scroll(view: Locator, by: number) {
  await view.evaluate((it, by) => it.scrollBy(0, by), by);
  await settled(view);
}

const toEnd = (view: Locator) => view.evaluate((it) => Math.round(it.scrollHeight - it.clientHeight - it.scrollTop));

/** How far below the top of the view the element begins. */
async function gap(view: Locator, element: Locator) {
  await element.waitFor({ state: "attached" });
  await settled(view);
  return Math.round((await element.boundingBox()).y - (await view.boundingBox()).y);
}

/** A window with one tab to read in, and another to go away to. */
async function windowOf(home: Home) {
  const [herdr] = await Promise.all([home.herdr(), home.serve()]);
  const other = (await herdr.call("tab.create", { workspace_id: "w1" })).tab.tab_id;
  const page: Page = await browser.window(home);
  await tab(page, "w1:t1").click();
  async function whileAway(action: () => unknown) {
    await tab(page, other).click();
    await pane(page, "w1:p1").waitFor({ state: "hidden" });
    await action();
    await tab(page, "w1:t1").click();
  }
  return { herdr, page, whileAway };
}

/** Five new files, whose lines are long enough to wrap, so each is taller than its placeholder. */
async function diffOf(home: Home) {
  const repo = new Repository(home);
  const lines = (name: string, count = 150) => code(count, `${name} ${"wide ".repeat(12)}`);
  repo.write({ ...Object.fromEntries([..."abcd"].map((name) => [`${name}.ts`, lines(name)])), "e.ts": lines("e", 20) });
  const { herdr, ...window } = await windowOf(home);
  await home.ovvi(["open", "git", "repo"], herdr.inPane());
  const view = window.page.locator(".diffs");
  const file = (path: string) => view.getByRole("region", { name: path, exact: true });
  const line = (path: string, n: number) => file(path).locator(".line", { hasText: `item${n} ` });
  await line("a.ts", 0).waitFor();
  async function read(path: string, n: number) {
    await view.focus();
    for (let steps = "abcde".indexOf(path[0]); steps > 0; steps--) {
      await window.page.keyboard.press("j");
      await settled(view);
    }
    await line(path, n).evaluate((it) => it.scrollIntoView());
    return gap(view, line(path, n));
  }
  return { ...window, repo, lines, view, file, line, read };
}

test("a diff keeps its line while it is out of view, and goes on to the next file when its own has gone", async () => {
  await using home = new Home();
  const { page, repo, lines, view, file, line, read, whileAway } = await diffOf(home);
  const before = await read("c.ts", 30);
  await whileAway(() => {});
  expect(await gap(view, line("c.ts", 30))).toBe(before);
  await whileAway(() => repo.write({ "a.ts": lines("a", 10), "c.ts": code(60, "above") + lines("c") }));
  await page.locator(".summary", { hasText: "+540" }).waitFor();
  const moved = line("c.ts", 30).filter({ hasText: "wide" });
  expect(await gap(view, moved)).toBe(before);

  await Bun.file(`${repo.root}c.ts`).delete();
  await file("c.ts").waitFor({ state: "detached" });
  expect(await gap(view, file("d.ts"))).toBe(0);
});

test("a diff's heading stays under the pointer when its file is folded and unfolded", async () => {
  await using home = new Home();
  const { view, file, read } = await diffOf(home);
  await read("b.ts", 30);
  for (const open of [true, false]) {
    await file("b.ts").getByRole("button", { expanded: open }).click();
    expect(await gap(view, file("b.ts"))).toBe(0);
  }
});

test("a diff reaches its last file, though files grow as they are drawn", async () => {
  await using home = new Home();
  const { page, view, file } = await diffOf(home);
  await page.getByRole("button", { name: "List the files" }).click();
  await page.getByRole("navigation", { name: "Changed files" }).getByRole("button", { name: "e.ts" }).click();
  expect(await gap(view, file("e.ts"))).toBe(0);
});

async function chatOf(home: Home) {
  const { herdr, ...window } = await windowOf(home);
  const agent = await fakeAgent(home, herdr);
  const card = pane(window.page, agent.pane);
  const words = (text: string) => card.getByText(text, { exact: true });
  async function say(text: string, more = 0) {
    agent.append(agent.answer(`${text}${"\n\nMore.".repeat(more)}`));
    await words(text).waitFor();
    await settled(view);
  }
  const view = card.locator(".scroller");
  agent.append(...Array.from({ length: 150 }, (_, n) => agent.prompt(`turn ${n} ${"word ".repeat(30)}`)));
  await say("first");
  return { ...window, agent, card, view, words, say };
}

test("a chat follows its end until the person scrolls up or unfolds something, and again once they are near it", async () => {
  await using home = new Home();
  const { page, agent, card, view, words, say, whileAway } = await chatOf(home);
  await page.setViewportSize({ width: 1000, height: 600 });
  await whileAway(() => agent.append(agent.answer("unseen")));
  await say("second", 5);
  expect(await toEnd(view)).toBe(0);

  await scroll(view, -10);
  const before = await gap(view, words("second"));
  await say("third", 5);
  expect(await gap(view, words("second"))).toBe(before);
  await scroll(view, (await toEnd(view)) - 10);
  const thinking = { type: "thinking", thinking: "A thought.\n\n".repeat(40) };
  agent.append({ ...agent.answer(""), message: { role: "assistant", content: [thinking] } });
  await say("fourth");
  expect(await toEnd(view)).toBe(0);

  const fold = card.getByRole("button", { name: "Thinking" });
  const folded = await gap(view, fold);
  await fold.click();
  await card.getByRole("button", { name: "Go to the end" }).waitFor();
  expect(await gap(view, fold)).toBe(folded);
  await fold.click();
  await say("fifth", 5);
  expect(await toEnd(view)).toBe(0);
});

test("a chat finds its entry among older turns, at any width, and a prompt takes it to the end", async () => {
  await using home = new Home();
  const { page, card, view } = await chatOf(home);
  const entry = card.locator("[data-kind]", { hasText: "turn 50 " });
  while ((await entry.count()) === 0) await scroll(view, -100_000);
  await entry.evaluate((it) => it.scrollIntoView());
  await scroll(view, 5);
  const before = await gap(view, entry);
  await page.setViewportSize({ width: 1000, height: 600 });
  expect(Math.abs((await gap(view, entry)) - before)).toBeLessThanOrEqual(1);
  await page.reload();
  expect(Math.abs((await gap(view, entry)) - before)).toBeLessThanOrEqual(1);

  await card.locator('.chat[data-state="idle"]').waitFor();
  await card.getByRole("textbox", { name: "Prompt" }).fill("go on");
  await page.keyboard.press("Enter");
  await until(async () => (await toEnd(view)) === 0, "the end");
});

test("a document keeps its words while a picture above them arrives, and while it is out of view", async () => {
  await using home = new Home();
  const { herdr, page, whileAway } = await windowOf(home);
  const parts = Array.from({ length: 20 }, (_, n) => `## Part ${n}\n\n${"Words. ".repeat(60)}\n\n`).join("");
  home.write("tall.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="50" height="700"/>');
  home.write("late.md", `![tall](tall.svg)\n\n${parts}`);
  await home.ovvi(["open", "late.md"], herdr.inPane());
  const [view, heading] = [page.locator(".markdown-file"), page.getByRole("heading", { name: "Part 1", exact: true })];
  await heading.evaluate((it) => it.scrollIntoView());
  const before = await gap(view, heading);

  const released = Promise.withResolvers<void>();
  await page.route(/tall\.svg/, (route) => released.promise.then(() => route.continue()));
  await page.reload({ waitUntil: "commit" });
  expect(Math.abs((await gap(view, heading)) - before)).toBeLessThanOrEqual(1);
  released.resolve();
  await until(() => view.getByAltText("tall").evaluate((it) => it.naturalHeight > 0), "the picture");
  expect(Math.abs((await gap(view, heading)) - before)).toBeLessThanOrEqual(1);
  await whileAway(() => page.setViewportSize({ width: 1000, height: 800 }));
  expect(Math.abs((await gap(view, heading)) - before)).toBeLessThanOrEqual(1);
});
