import { afterEach, expect } from "bun:test";
import { rmSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { invite } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";
import { ON_MAC } from "../support/system.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

/** On a Mac, Home and End scroll a text box, and leave its caret. */
const [TO_START, TO_END] = ON_MAC ? ["Meta+ArrowUp", "Meta+ArrowDown"] : ["Control+Home", "Control+End"];

const old = Array.from({ length: 100 }, (_, n) => `const v${n + 1} = ${n + 1};\n`).join("");
const changed = old.replace("v50 = 50", "v50 = 0");
let home: Home;
let repo: Repository;
let page: Page;
let box: Locator;

const file = (path: string) => page.getByRole("region", { name: path, exact: true });
const number = (side: string, n: number, path = "a.ts") => file(path).locator(`[data-${side}="${n}"] .number`).last();
const thread = (text: string) => page.locator("article.comment", { hasText: text });

async function say(text: string) {
  await box.waitFor();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
  await box.waitFor({ state: "detached" });
}

/** Commits the first files, leaves the second uncommitted, and opens a window. */
async function setUp(committed = {}, uncommitted = {}) {
  home = new Home();
  repo = new Repository(home);
  repo.commit(committed);
  repo.write(uncommitted);
  await home.serve();
  page = await browser.window(home, { hasTouch: true });
  box = page.getByRole("textbox", { name: "Comment", exact: true });
}
afterEach(() => home?.[Symbol.asyncDispose]());

test("comments by touch, mouse and keys follow their text while it changes, and reach the agent", async () => {
  await setUp({ "a.ts": old }, { "a.ts": changed, "b.ts": "one\ntwo\n", "c.ts": "three\n" });
  const asked = home.ovvi(["review", "git", "repo"]);

  await number("old", 50).tap();
  await file("a.ts").locator('[data-old="51"] .code').tap();
  await page.locator(".writing", { hasText: "Old lines 50–51" }).waitFor();
  await say("<b>Why?</b>");
  await number("new", 50).click();
  await page.keyboard.type("Half");
  await number("new", 51).click({ modifiers: ["Shift"] });
  repo.write({ "a.ts": `// first\n${changed}` });
  await page.locator(".writing", { hasText: "Lines 51–52" }).waitFor();
  await page.keyboard.type(" typed");
  await page.getByRole("button", { name: "Suggest a replacement" }).click();
  expect(await page.getByLabel("Replacement").inputValue()).toBe("const v50 = 0;\nconst v51 = 51;");
  await page.getByLabel("Replacement").fill("const both = 1;");
  await say("");

  await page.getByRole("button", { name: "Side by side" }).click();
  await page.getByRole("button", { name: "Show the previous 20 lines" }).click();
  await number("new", 30).dragTo(number("new", 32));
  await say("Unfolded");
  repo.write({ "a.ts": `// first\n// second\n${changed}` });
  await thread("Unfolded").getByText("Lines 31–33").waitFor();
  expect(await number("old", 40).count()).toBe(1);

  await file("b.ts").getByRole("group").scrollIntoViewIfNeeded();
  await file("b.ts").getByRole("group").focus();
  for (const key of ["ArrowDown", "Shift+ArrowDown", "Enter"]) await page.keyboard.press(key);
  await say("By key");
  await file("c.ts").getByRole("button", { name: "Comment on this file" }).click();
  await say("Needless");
  await thread("Needless").getByRole("button", { name: "Edit" }).click();
  await box.fill("Not needed");
  await say("");

  repo.write({ "b.ts": "other\n" });
  for (const path of ["a.ts", "c.ts"]) rmSync(repo.root + path);
  repo.write({ "moved.ts": `// first\n// second\n${changed}` });
  await thread("By key").getByText("Outdated").waitFor();
  await page.locator(".comments-elsewhere").getByText("Not needed").waitFor();
  await page.reload();
  await file("moved.ts").getByText("Lines 31–33").waitFor();

  await file("moved.ts").getByRole("button", { name: "Comment on this file" }).click();
  await box.fill("Never saved");
  await page.locator(".review-bar").getByRole("button", { name: "Request changes" }).click();
  const { code, stdout } = await asked;
  expect(code).toBe(0);
  expect(stdout).toContain("moved.ts (the whole file)\nNever saved");
  for (const part of ["moved.ts:52-53", "Half typed", "const both = 1;", "moved.ts:31-33", "<b>Why?</b>", "Not needed"])
    expect(stdout).toContain(part);
  await file("moved.ts").getByRole("article", { name: "Sent comment" }).getByText("Unfolded").waitFor();
  expect(await page.getByRole("button", { name: "Delete" }).count()).toBe(0);
}, 60_000);

test("what is typed goes with the verdict, however its box was left, and only Cancel takes it back", async () => {
  await setUp({}, { "a.ts": "1\n2\n3\n4\n", "b.ts": "one\n" });
  const asked = home.ovvi(["review", "git", "repo", "--json"]);
  async function type(path: string, line: number, text: string) {
    await number("new", line, path).click();
    await page.locator(".writing textarea:focus").waitFor();
    await page.keyboard.type(text);
  }
  await type("b.ts", 1, "Viewed");
  await file("b.ts").getByLabel("Viewed").check();
  await type("a.ts", 1, "Another line");
  await type("a.ts", 2, "Cancelled");
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await thread("Another line").getByRole("button", { name: "Edit" }).click();
  await box.fill("Not this");
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await type("a.ts", 3, "Reloaded");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await thread("Reloaded").getByText("Unsent").waitFor();
  await type("a.ts", 4, "Still open");
  const wanted = ["Another line", "Reloaded", "Still open", "Viewed"];
  const listed = page.getByRole("list", { name: "Comments to send" }).locator(".said");
  expect((await listed.allTextContents()).sort()).toEqual(wanted);
  // The box stays while a review waits, so every press leads into it.
  for (let presses = 0; presses < 2; presses++) {
    await page.getByRole("button", { name: "Write to the agent" }).click();
    await page.locator(".review-bar textarea:focus").waitFor();
  }
  await page.getByRole("button", { name: "Request changes" }).click();
  expect((await asked).json.comments.map(({ text }) => text)).toEqual(wanted);
  await page.getByText(/^Changes requested\. Sent to .*, with 4 comments\.$/).waitFor();
  await box.waitFor({ state: "detached" });
});

test("a box stays when its file leaves the diff, and two windows share a comment and send a note once", async () => {
  await setUp({}, { "a.ts": "1\n" });
  const asked = home.ovvi(["review", "git", "repo", "--json"]);
  await number("new", 1).click();
  await box.fill("First");
  repo.commit();
  await page.getByText("a.ts is no longer in this diff").waitFor();
  await page.keyboard.type(" half");
  const other = await browser.window(home);
  await other.locator("article.comment", { hasText: "First half" }).getByRole("button", { name: "Edit" }).click();
  await other.keyboard.press(TO_END);
  await other.keyboard.type(", second half");
  await until(async () => (await box.inputValue()) === "First half, second half", "the other window's words");
  const [note, otherNote] = [page, other].map((one) => one.getByLabel("A note for the agent"));
  await otherNote.fill("Once");
  await until(async () => (await note.inputValue()) === "Once", "the note");
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await asked).json).toMatchObject({ note: "Once", comments: [{ text: "First half, second half" }] });
  await other.getByText(/^Approved\. Sent to /).waitFor();
  expect(await other.getByRole("textbox", { name: "Comment", exact: true }).count()).toBe(0);
});

test("an edit that a comment is on is saved with the verdict, even after a reload", async () => {
  await setUp();
  const asked = home.ovvi(["review", home.write("code.js", "\uFEFFconst tries = 3;\r\nnext();\r\n"), "--json"]);
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("End");
  await page.keyboard.type(" // enough");
  await page.locator(".cm-lineNumbers").getByText("1", { exact: true }).click();
  await say("Edited");
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.getByText("are saved first if you have commented on them").waitFor();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await asked).json.comments[0]).not.toHaveProperty("outdated");
  expect(await Bun.file(home.at("code.js")).bytes()).toEqual(
    new TextEncoder().encode("\uFEFFconst tries = 3; // enough\r\nnext();\r\n"),
  );
});

test("a plan's review takes a linked file's comments, saves its edits, and tells two like phrases apart", async () => {
  await setUp();
  home.write("plan.md", "# Plan\n\nFill the cache, and then drop the cache.\n\nSee [the code](code.js).\n");
  home.write("code.js", "const tries = 3;\n");
  const asked = home.ovvi(["review", "plan.md", "--json"]);
  await page.getByText("Fill the cache").evaluate(({ firstChild: text }) => {
    const at = text.data.lastIndexOf("the cache");
    getSelection().setBaseAndExtent(text, at, text, at + "the cache".length);
  });
  await page.locator(".by-selection").click();
  await say("Keep it");
  expect(await page.evaluate(() => [...CSS.highlights.get("comment")].map(({ startOffset }) => startOffset))).toEqual([
    30,
  ]);

  await page.getByRole("link", { name: "the code" }).click();
  await page.locator(".cm-line").first().click();
  await page.keyboard.press("End");
  await page.keyboard.type(" // enough");
  await page.locator(".cm-lineNumbers").getByText("1", { exact: true }).click();
  await say("I edited this");
  await page.getByText("Your edits to code.js are saved first.").waitFor();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await asked).json.comments).toEqual([
    { path: "code.js", line: 1, endLine: 1, side: "new", quote: "const tries = 3; // enough", text: "I edited this" },
    expect.objectContaining({ path: "plan.md", quote: "the cache", occurrence: 2, after: "cache, and then drop" }),
  ]);
  expect(home.read("code.js")).toBe("const tries = 3; // enough\n");
});

test("a phone that can only answer has the second round, with the ignored comment first", async () => {
  await setUp({ "a.ts": old }, { "a.ts": changed, "b.ts": "one\n" });
  const ask = () => home.ovvi(["review", "git", "repo"], { env: { OVVI_CALLER: "agent" } });
  const first = ask();
  for (const [path, line, text] of [
    ["a.ts", 50, "Mended"],
    ["b.ts", 1, "Ignored"],
  ] as const) {
    await number("new", line, path).click();
    await say(text);
  }
  await page.getByRole("button", { name: "Request changes" }).click();
  await first;
  repo.write({ "a.ts": changed.replace("v50 = 0", "v50 = 1") });
  const second = ask();
  page = await browser.page(home, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  const { port, code } = await invite(home, { device: "phone" });
  await page.goto(`http://127.0.0.1:${port}/#code=${code}`);
  box = page.getByRole("textbox", { name: "Comment", exact: true });
  await page.getByRole("button", { name: "Review", exact: true }).tap();
  await page.getByRole("button", { name: "Show changes since the last review" }).tap();
  await file("a.ts").locator("del", { hasText: "v50 = 0" }).waitFor();
  const open = page.locator(".open-comments > :is(article, button)");
  await open.first().getByText("Lines unchanged").waitFor();
  expect(await open.allTextContents()).toEqual([
    expect.stringContaining("Ignored"),
    expect.stringContaining("Lines changed"),
  ]);
  await thread("Mended").getByRole("button", { name: "Resolve" }).tap();
  await page.getByText("1 resolved").waitFor();
  await thread("Ignored").getByRole("button", { name: "Send again" }).tap();
  await box.fill("Please");
  await page.getByRole("button", { name: "Save" }).tap();
  await page.getByRole("button", { name: "Request changes" }).tap();
  expect((await second).stdout).toEndWith("b.ts:1\n> one\nSaid before, and still open: Ignored\nPlease\n");
  await page.getByText(/^Changes requested\. Sent to /).waitFor();
});

test("large files load on demand, images are side by side, whitespace hides, and Find covers unfolded lines", async () => {
  const svg = (width: number) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="9"/>\n`;
  const table = (word: string) => `${word},${"1,".repeat(200)}1\n`.repeat(4000);
  await setUp(
    { "a.ts": old, "b.svg": svg(20), "c.csv": table("same"), "d.py": "x = 1\n" },
    {
      "a.ts": changed,
      "b.svg": svg(30),
      "c.csv": `${table("same")}one more\n`,
      "d.py": "x  = 1\n",
      "e.csv": table("new"),
    },
  );
  await home.ovvi(["open", "git", "repo"]);
  for (const caption of ["Before · 20 × 9", "After · 30 × 9"]) await file("b.svg").getByText(caption).waitFor();
  await file("c.csv").locator("ins", { hasText: "one more" }).waitFor({ state: "attached" });
  await page.getByLabel("Hide whitespace").check();
  await file("d.py").waitFor({ state: "detached" });
  await file("e.csv").getByRole("button", { name: "Load the diff" }).click();
  await file("e.csv").getByText("+4,000").waitFor();

  await page.getByRole("button", { name: "Find (/)" }).click();
  await page.getByLabel("Find in the diff").fill("v7 =");
  await page.getByText("No matches").waitFor();
  await page.locator(".diffs").evaluate((diffs) => diffs.scrollTo(0, 0));
  await file("a.ts").getByRole("button", { name: "Show all these lines" }).first().click();
  await page.getByText("1 of 1").waitFor();
  await page.getByLabel("Find in the diff").press("Enter");
  await until(() => page.evaluate(() => [...(CSS.highlights.get("chosen-match") ?? [])].map(String)[0] === "v7 ="));
});

test("the card names the branch and its base, and remembers another base", async () => {
  await setUp();
  for (const branch of ["develop", "topic"]) {
    repo.git("switch", "-qc", branch);
    repo.commit({ [`${branch}.ts`]: "1\n" });
  }
  const asked = home.ovvi(["review", "git", "repo", "branch", "--base", "develop"]);
  await file("topic.ts").waitFor();
  expect([await page.locator(".comparison bdi").first().innerText(), await file("develop.ts").count()]).toEqual([
    "topic",
    0,
  ]);
  await page.getByLabel("Base").selectOption({ label: "main" });
  await file("develop.ts").waitFor();
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await asked).code).toBe(0);
  await page.reload();
  await file("develop.ts").waitFor();
  await page.getByLabel("Base").selectOption({ label: "Let git's records decide" });
  await file("develop.ts").waitFor({ state: "detached" });
});

test("a long line is shown whole, and is replaced whole", async () => {
  const [long, huge] = ["word ".repeat(500), "x".repeat(30_000)];
  await setUp({ "long.txt": `${long}old\n${huge}old\n` }, { "long.txt": `${long}new\n${huge}new\n` });
  const asked = home.ovvi(["review", "git", "repo", "--json"]);
  const code = (line: number) => file("long.txt").locator(`[data-new="${line}"] .code`);
  await code(1).locator(".word").getByText("new").waitFor();
  await code(2)
    .getByRole("button", { name: /^Show 20.003 more characters, which have changed/ })
    .click();
  expect(await code(2).textContent()).toBe(`${huge}new`);
  await number("new", 2, "long.txt").click();
  expect(await page.getByRole("button", { name: "Suggest a replacement" }).isDisabled()).toBe(true);
  await page.keyboard.press("Escape");

  await number("new", 1, "long.txt").click();
  await page.getByRole("button", { name: "Suggest a replacement" }).click();
  await page.getByRole("textbox", { name: "Replacement" }).press(TO_START);
  await page.keyboard.type("A ");
  await page.getByRole("button", { name: "Request changes" }).click();
  expect((await asked).json.comments).toMatchObject([{ quote: `${long}new`, suggestion: `A ${long}new` }]);
});

test("Approve decides the review that is on the screen, and none while the card shows another change", async () => {
  await setUp();
  const ask = async (branch: string) => {
    repo.git("checkout", "-q", "-b", branch, "main");
    repo.commit({ [`${branch}.ts`]: `${branch}\n` });
    const words = ["--detach", "review", "git", "repo", `main..${branch}`, "--title", branch, "--json"];
    return (await home.ovvi(words)).json.id;
  };
  const [risky, typo] = [await ask("risky"), await ask("typo")];
  await page.locator(".sidebar").getByRole("button", { name: "Home" }).click();
  await page.locator(".pending-item", { hasText: "typo" }).getByRole("button", { name: "Review", exact: true }).click();
  const card = page.locator(".pane", { has: file("typo.ts") });
  const held = page.locator(`[data-pane="${await card.getAttribute("data-pane")}"]`);
  await held.getByLabel("Change to show").selectOption("uncommitted");
  await held.getByText("waits for your review of “typo”").waitFor();
  await held.getByRole("button", { name: "Go to the review" }).waitFor();
  expect(await held.getByRole("button", { name: "Approve" }).count()).toBe(0);
  await held.getByRole("button", { name: "Go to the review" }).click();
  // A button that comes under a resting pointer takes no click for a moment.
  await page.mouse.move(0, 0);
  await card.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await home.ovvi(["wait", typo])).json).toMatchObject({
    verdict: "approved",
    by: expect.stringContaining("Chrom"),
  });
  expect((await home.ovvi(["inbox", "--json"])).json.pending).toMatchObject([{ id: risky }]);
  await card.getByText(/^Approved\. Sent to /).waitFor();
});
