import { Database } from "bun:sqlite";
import { afterEach, expect } from "bun:test";
import { rmSync } from "node:fs";
import type { Locator, Page } from "playwright-core";
import { Chromium, hasChromium } from "../support/browser.ts";
import { Home, OVVI } from "../support/home.ts";
import { testIf } from "../support/needs.ts";
import { Repository } from "../support/repository.ts";
import { until } from "../support/wait.ts";

const test = testIf(hasChromium && Boolean(Bun.which("git")), "chromium, git");
const browser = Chromium.forFile();

const old = Array.from({ length: 100 }, (_, n) => `const v${n + 1} = ${n + 1};\n`).join("");
const changed = old.replace("v50 = 50", "v50 = 0");
let home: Home;
let repo: Repository;
let page: Page;
let box: Locator;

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
  await file("moved.ts").getByRole("article", { name: "Earlier comment" }).getByText("Unfolded").waitFor();
  expect(await page.getByRole("button", { name: "Delete" }).count()).toBe(0);
}, 60_000);

test("a comment that is drawn anew just after its edit was saved is not opened for editing again", async () => {
  await setUp({}, { "c.ts": "three\n", "d.ts": "four\n" });
  home.spawn([OVVI, "review", "git", "repo"]);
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
  await page.getByRole("textbox", { name: "Replacement" }).press("Control+Home");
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
  await card.getByRole("button", { name: "Approve" }).click();
  expect((await home.ovvi(["wait", typo])).json).toMatchObject({
    verdict: "approved",
    by: expect.stringContaining("Chrom"),
  });
  expect((await home.ovvi(["inbox", "--json"])).json.pending).toMatchObject([{ id: risky }]);
  await card.getByText("Approved. The agent that asked gets this answer.").waitFor();
});
