import { expect } from "bun:test";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, testWithChromium as test } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const RULE = {
  type: "addRules",
  behavior: "allow",
  rules: [{ toolName: "Bash", ruleContent: "rm *" }],
  destination: "session",
};
const REMOVE = { command: "rm -rf db/old", description: "Remove the old dumps" };

/** Runs Claude's hook for a call that follows a warning, and gives the decision that the hook prints. */
async function ask(home: Home, name: string, input: object) {
  const content = [
    { type: "text", text: "Looked.\n\nThis cannot be undone.\u202E" },
    { type: "tool_use", id: "call", name, input },
  ];
  const records = [
    { type: "user", message: { content: "Tidy up" } },
    { type: "assistant", message: { content } },
  ];
  home.write("s.jsonl", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const event = {
    hook_event_name: "PermissionRequest",
    session_id: "s",
    cwd: home.at("shop"),
    transcript_path: home.at("s.jsonl"),
    tool_name: name,
    tool_input: input,
    permission_suggestions: name === "Bash" ? [RULE] : [],
  };
  const { stdout } = await home.ovvi(["hook", "claude"], { stdin: JSON.stringify(event) });
  return JSON.parse(stdout).hookSpecificOutput.decision;
}

async function openWindow(home: Home, options?: object) {
  const listener = await home.serve();
  const page = await browser.window(home, { ...options, unused: true });
  const item = page.locator('.pending-item[data-place="home"]');
  return {
    listener,
    page,
    item,
    button: (name: string | RegExp) => item.getByRole("button", { name, exact: true }),
    /** Gives a request's result once its item has gone, so that the next item is not mistaken for it. */
    async ended<Result>(request: Promise<Result>) {
      await item.waitFor({ state: "detached" });
      return request;
    },
    /** An item ignores keys for a moment after it has moved or taken the focus. */
    pressUntilGone: (key: string) =>
      until(async () => {
        await page.keyboard.press(key);
        return (await item.count()) === 0;
      }),
  };
}

test("a permission gives its context in little room, and is denied or allowed always", async () => {
  await using home = new Home();
  const { listener, page, item, button, ended } = await openWindow(home);
  const denied = ask(home, "Bash", REMOVE);
  expect(await item.getByRole("blockquote").innerText()).toBe("Looked. This cannot be undone.⟨U+202E⟩");
  expect(await item.locator(".purpose").innerText()).toBe("Remove the old dumps\nBash in ~/shop");
  await button("Allow").click({ trial: true });
  expect(await item.locator("article").evaluate(({ offsetHeight }) => offsetHeight)).toBeLessThanOrEqual(70);
  // The listener is frozen, so that both clicks come before its reply.
  listener.child.kill("SIGSTOP");
  await button("Deny").dblclick();
  listener.child.kill("SIGCONT");
  expect(await ended(denied)).toEqual({ behavior: "deny", message: "The user denied this." });

  const explained = ask(home, "Bash", REMOVE);
  await item.getByRole("blockquote").waitFor();
  expect(await page.locator(".toast").count()).toBe(0);
  await button("Give a reason for denying it").click();
  await page.keyboard.type("Keep May");
  await button("Deny").click();
  expect(await ended(explained)).toEqual({ behavior: "deny", message: "Keep May" });

  const always = ask(home, "Bash", REMOVE);
  await item.getByRole("blockquote").waitFor();
  await button("Always…").click({ trial: true });
  expect(await button(/^Allow always/).count()).toBe(0);
  const wasDisabled = await button("Always…").evaluate(async (unfold) => {
    unfold.click();
    await Promise.resolve();
    return document.querySelector(".always button").disabled;
  });
  expect(wasDisabled).toBe(true);
  await item.getByText("Allow commands that start with “rm” for this session").waitFor();
  await button(/^Allow always/).click({ trial: true });
  await expectAccessible(page);
  await button(/^Allow always/).click();
  expect(await ended(always)).toEqual({ behavior: "allow", updatedPermissions: [RULE] });
});

test("keys scroll a long command, answer yes or no, and send another answer", async () => {
  await using home = new Home();
  const { page, item, button, ended, pressUntilGone } = await openWindow(home);
  const long = ask(home, "Bash", { command: "echo more\n".repeat(80) });
  await item.waitFor();
  await page.keyboard.press("F8");
  await item.and(page.locator(":focus")).waitFor();
  const scrolledBy = async (key: string) => {
    await page.keyboard.press(key);
    return item.locator(".whole").evaluate(({ scrollTop }) => scrollTop);
  };
  expect(await scrolledBy("PageDown")).toBeGreaterThan(0);
  expect(await scrolledBy("Home")).toBe(0);
  expect(await button("Allow").isDisabled()).toBe(true);
  await page.keyboard.press("End");
  await pressUntilGone("y");
  expect(await long).toEqual({ behavior: "allow" });

  const options = [{ label: "Tabs", preview: "```\n[a]  [b]\n```" }, { label: "List" }];
  const questions = ["Which?", "And then?"].map((question) => ({ question, options }));
  const asked = ask(home, "AskUserQuestion", { questions });
  expect(await item.getByRole("figure", { name: "Preview of Tabs" }).first().innerText()).toBe("[a]  [b]");
  await expectAccessible(page);
  await item.getByLabel("Another answer").first().focus();
  await page.keyboard.type("Grid\nRest\n");
  expect((await ended(asked)).updatedInput.answers).toEqual({ "Which?": "Grid", "And then?": "Rest" });

  for (const word of ["yes", "no"]) {
    const question = home.ovvi(["ask", "Ship it?"]);
    await item.focus();
    await pressUntilGone(word[0]);
    expect((await question).stdout).toBe(`${word}\n`);
  }
});

test("a phone has the agent's words before the buttons, an edit's true lines, and a confirmation", async () => {
  await using home = new Home();
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const { page, item, button, ended } = await openWindow(home, phone);
  const removed = ask(home, "Bash", REMOVE);
  const words = await item.getByRole("blockquote").boundingBox();
  expect(words.y + words.height).toBeLessThan((await button("Allow").boundingBox()).y);
  await button("Allow").tap();
  await page.getByText("Sent. Allowed: rm -rf db/old").waitFor();
  expect(await ended(removed)).toEqual({ behavior: "allow" });

  home.write("shop/a.txt", `${"same\n".repeat(40)}old\n`);
  const edit = (old_string: string) => ask(home, "Edit", { file_path: "a.txt", old_string, new_string: "new" });
  const placed = edit("old");
  await item.locator('.removed > .number[data-number="41"]').waitFor();
  await expectAccessible(page);
  await button("Deny").tap();
  await page.getByText("Sent. Denied: Edit a.txt").waitFor();
  await ended(placed);
  const unplaced = edit("same");
  await item.getByText("its place in the file is not known").waitFor();
  await item.locator(".removed").waitFor();
  expect(await item.locator(".number:visible").count()).toBe(0);
  await button("Deny").tap();
  await unplaced;
});
