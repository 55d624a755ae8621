import { Database } from "bun:sqlite";
import { afterAll, expect } from "bun:test";
import { rmSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import type { Result } from "../support/process.ts";
import { Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

const home = new Home();
afterAll(() => home[Symbol.asyncDispose]());
const old = Array.from({ length: 100 }, (_, n) => `const v${n + 1} = ${n + 1};\n`).join("");
const changed = old.replace("v50 = 50", "v50 = 0");
let repo: Repository;
let page: Page;
let box: Locator;
let asked: Promise<Result>;

const file = (path: string) => page.getByRole("region", { name: path, exact: true });
const number = (side: string, n: number, path = "a.ts") => file(path).locator(`[data-${side}="${n}"] .number`).last();
const thread = (text: string) => page.locator("article.comment", { hasText: text });

function storedDrafts() {
  using store = new Database(home.at(".local/state/ovvi/ovvi.sqlite"), { readonly: true });
  return store.query("SELECT preview FROM drafts").values().flat();
}

async function say(text: string) {
  await box.waitFor();
  await page.keyboard.type(text);
  await page.keyboard.press("Control+Enter");
  await box.waitFor({ state: "detached" });
}

test("a diff's lines take comments by touch and by mouse, while the file changes", async () => {
  repo = new Repository(home);
  repo.commit({ "a.ts": old });
  repo.write({ "a.ts": changed, "b.ts": "one\ntwo\n", "c.ts": "three\n" });
  await home.serve();
  page = await browser.window(home, { hasTouch: true });
  box = page.getByRole("textbox", { name: "Comment", exact: true });
  asked = home.ovvi(["review", "git", "repo"]);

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
});

test("so do unfolded lines, lines that keys choose, and a whole file", async () => {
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
});

test("a comment that is drawn anew just after its edit was saved is not opened for editing again", async () => {
  repo.write({ "d.ts": "four\n" });
  await file("d.ts").getByRole("button", { name: "Comment on this file" }).click();
  await say("Before");
  await thread("Before").getByRole("button", { name: "Edit" }).click();
  await box.fill("After");
  await until(() => storedDrafts().includes("After"));
  // As on a slow line, where the listener still lists the draft.
  await page.evaluate(`{
    const encrypt = crypto.subtle.encrypt.bind(crypto.subtle);
    const held = Promise.withResolvers();
    window.release = held.resolve;
    crypto.subtle.encrypt = async (cipher, key, line) => {
      if (new TextDecoder().decode(line).includes("drafts.drop")) await held.promise;
      return encrypt(cipher, key, line);
    };
  }`);
  await say("");
  rmSync(`${repo.root}d.ts`);
  await page.locator(".comments-elsewhere").waitFor();
  const boxes = await box.count();
  await page.evaluate("release()");
  expect(boxes).toBe(0);
  await thread("After").getByRole("button", { name: "Delete" }).click();
});

test("the comments follow their text, and reach the agent that waits", async () => {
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
  await file("moved.ts").getByRole("article", { name: "Earlier comment" }).getByText("Unfolded").waitFor();
  expect(await page.getByRole("button", { name: "Delete" }).count()).toBe(0);
});
