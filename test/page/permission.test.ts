import { expect } from "bun:test";
import { Chromium, pane } from "../support/browser.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testWithTabs(browser);

function ask(home, session_id, command, plan) {
  const event = {
    hook_event_name: "PermissionRequest",
    session_id,
    cwd: "/shop",
    tool_name: plan ? "ExitPlanMode" : "Bash",
    tool_input: { command, plan },
  };
  return home.ovvi(["hook", "claude"], { stdin: JSON.stringify(event) });
}
const decisionOf = async (asked) => JSON.parse((await asked).stdout).hookSpecificOutput.decision;

test("a permission and a plan are read whole before they can be allowed, and take a reason or comments", async (window) => {
  const { home, page, button, run, choose } = window;
  const steady = () => page.locator('.pending-item:focus[aria-disabled="false"]').waitFor();
  await choose("w1:t2", "w1:p3");
  await pane(page, "w1:p3").click();
  const long = ask(home, "long", `${"echo more\n".repeat(80)}rm \u202Etxt`);
  await page.locator(".corner.bottom .permission").waitFor();
  expect(await button("Allow").isDisabled()).toBe(true);
  await run("w1:p3", "clear; printf '\\033[999;999H'; read line");
  await page.locator(".corner.top").waitFor();
  await run("w1:p3", "");

  // The first to wait is the agent that herdr calls blocked.
  await page.keyboard.press("F8");
  await page.locator(".home-row:focus").getByText("Answer in the terminal").waitFor();
  expect(await page.locator(".corner .permission").count()).toBe(0);
  await page.keyboard.press("F8");
  await steady();
  expect(await button("Allow").isDisabled()).toBe(true);
  await page.getByText("⟨U+202E⟩").scrollIntoViewIfNeeded();
  await button("Allow").click({ trial: true });
  const short = ask(home, "short", "make clean");
  await page.locator(".home .whole", { hasText: "make clean" }).waitFor();
  await page.locator('.pending-item[aria-disabled="true"]').first().waitFor({ state: "detached" });
  await page.evaluate(() => {
    for (const key of "jy") document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  });
  await page.keyboard.type("mNot now\n");
  expect(await decisionOf(short)).toMatchObject({ behavior: "deny", message: "Not now" });
  await page.locator(".home:focus").waitFor();
  // Letters after Enter may be more of the reason, so only an arrow key moves on.
  await page.keyboard.type("jj");
  expect(await page.locator(".home:focus").count()).toBe(1);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("j");
  await until(async () => {
    await page.keyboard.press("y");
    return (await page.locator(".permission").count()) === 0;
  });
  expect(await decisionOf(long)).toMatchObject({ behavior: "allow" });

  await page.getByRole("navigation").getByRole("button", { name: /^Home/ }).click();
  const plan = `# Plan\n\n1. Read\n2. Drop\u202E it\n\n${"More.\n\n".repeat(60)}End.`;
  const planned = ask(home, "plan", undefined, plan);
  await page.locator(".home .reviewed").getByText("Drop⟨U+202E⟩ it").waitFor();
  expect(await button("Approve").isDisabled()).toBe(true);
  await page.locator(".home .reviewed").focus();
  await page.keyboard.type("jjjc");
  await page.locator(".comment textarea:focus").fill("Keep it");
  await page.keyboard.press("Control+Enter");
  await page.locator("article.comment").waitFor();
  await page.getByText("End.").scrollIntoViewIfNeeded();
  await button("Approve").click({ trial: true });
  await button("Request changes").press("Enter");
  expect(await decisionOf(planned)).toMatchObject({
    behavior: "deny",
    message: expect.stringMatching(/plan:4.*Keep it/s),
  });
  const revised = ask(home, "plan", undefined, plan.replace("Drop\u202E", "Leave"));
  await button("Changes since the last review").press("Enter");
  await page.locator(".text-changes > div", { hasText: /Leave it.*Keep it/s }).waitFor();
  await page.getByText("End.").scrollIntoViewIfNeeded();
  await button("Approve").click({ trial: true });
  await button("Approve").press("Enter");
  expect(await decisionOf(revised)).toMatchObject({ behavior: "allow" });
});
