import { afterAll, expect } from "bun:test";
import type { Page } from "playwright-core";
import { Chromium, pane, tab, testWithChromium } from "../support/browser.ts";
import type { HerdrHere, Home } from "../support/home.ts";
import { Laptop, relaysOf } from "../support/laptop.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const laptop = new Laptop();
afterAll(() => laptop[Symbol.asyncDispose]());
let host: Home;
let herdr: HerdrHere;
let page: Page;

/** A remote machine has an agent in `w1:p1`, which keeps in `~/typed` whatever reaches it. */
async function setUp() {
  const far = await viaHost(laptop);
  [host, herdr] = await Promise.all([far, far.herdr(), laptop.listen()]);
  await laptop.add("far", far.via);
  await herdr.call("pane.send_text", { pane_id: "w1:p1", text: "stty -icanon; cat >> typed\n" });
  await herdr.call("pane.report_agent", { pane_id: "w1:p1", source: "test", agent: "claude", state: "working" });
  page = await browser.window(laptop);
}

/** The machine and the window are costly, so the tests share them. Each begins in Home, and leaves nothing open. */
function test(name: string, body: () => Promise<void>) {
  testWithChromium(name, async () => {
    if (!page) await setUp();
    host.write("typed", "");
    await goHome();
    await body();
    expect(host.read("typed")).toBe("");
  });
}

const goHome = () => page.locator(".sidebar").getByRole("button", { name: "Home" }).click();
const item = (text: string) => page.locator(".home .pending-item", { hasText: text });
const focused = () => page.evaluate(() => document.activeElement.closest(".pending-item")?.textContent ?? "");
const answerTo = async (id: string) => (await host.ovvi(["wait", id, "--json"])).json.answer;
const ask = async (question: string, launch = {}) =>
  (await host.ovvi(["--detach", "ask", question, "--text", "--json"], launch)).json.id;

/** Resolves once the page has seen the machine go, which may be back a moment later. */
async function dropLink() {
  await page.evaluate(`void (window.dropped = new Promise((resolve) =>
    new MutationObserver(() => document.querySelector('[data-tab="w1:t1"]') || resolve())
      .observe(document.body, { childList: true, subtree: true })))`);
  for (const relay of relaysOf(host)) process.kill(relay, "SIGKILL");
  await page.evaluate("dropped");
}

function hook(event: object) {
  const stdin = JSON.stringify({ session_id: "one", cwd: host.path, ...event });
  return host.ovvi(["hook", "claude"], { ...herdr.inPane(), stdin });
}

test("an answer goes on in its box while the link drops and the listener restarts", async () => {
  const id = await ask("Its name?", herdr.inPane());
  await page.locator(".home-row", { hasText: "Its name?" }).getByRole("button", { name: "Terminal" }).waitFor();
  await item("Its name?").getByRole("textbox").click();
  await page.keyboard.type("just ");
  await laptop.listener.stop();
  await page.getByText("The listener cannot be reached").waitFor();
  await page.keyboard.type("take ");
  await laptop.listen();
  await page.locator(".outage").waitFor({ state: "detached" });
  await page.keyboard.type("the ");
  await tab(page, "w1:t1").waitFor();
  await dropLink();
  await page.keyboard.type("next ");
  await tab(page, "w1:t1").waitFor();
  await page.keyboard.type("ticket");
  await page.keyboard.press("Enter");
  expect(await answerTo(id)).toBe("just take the next ticket");
});

test("keys that were meant for a box that has gone do nothing, until Escape", async () => {
  const { pane: card } = (await host.ovvi(["open", host.write("plan.md", "# Plan\n"), "--json"], herdr.inPane())).json;
  await tab(page, "w1:t1").click();
  await pane(page, "w1:p1").locator(".xterm-rows").waitFor();
  await pane(page, card).getByRole("button", { name: "Write to the agent" }).click();
  await page.getByLabel("A note for the agent").click();
  await page.keyboard.type("Please ");
  await host.ovvi(["close", card], herdr.inPane());
  await pane(page, card).waitFor({ state: "detached" });
  await page.keyboard.type("reboot\n");
  await page.getByText("What you were typing in went away").waitFor();
  await page.keyboard.press("Escape");
  await page.keyboard.type("x");
  expect(await until(() => host.read("typed"))).toBe("x");
  host.write("typed", "");
});

test("words that follow the Enter of an answer in the corner reach no terminal", async () => {
  await tab(page, "w1:t1").click();
  await pane(page, "w1:p1").locator(".xterm-rows").waitFor();
  const id = await ask("Which database?");
  const box = page.locator(".corner").getByLabel("Your answer");
  await box.click();
  await page.keyboard.type("postgres\n");
  await box.waitFor({ state: "detached" });
  await page.keyboard.type("but not in production\n");
  await page.getByText("What you were typing in went away").waitFor();
  expect(await answerTo(id)).toBe("postgres");
});

test("a terminal that missed some keys takes no more of that line", async () => {
  await tab(page, "w1:t1").click();
  await pane(page, "w1:p1").locator(".xterm-screen").click();
  await laptop.listener.stop();
  await page.getByText("The listener cannot be reached").waitFor();
  await page.keyboard.type("# ");
  // The page shows the new name only once the machine is back too, which is later than the listener.
  await herdr.call("tab.rename", { tab_id: "w1:t1", label: "renamed" });
  await laptop.listen();
  await tab(page, "w1:t1").getByText("renamed").waitFor();
  await until(() => page.evaluate(() => document.activeElement.closest(".xterm") !== null), "the focus to return");
  await page.keyboard.type("reboot\n");
  await page.keyboard.press("Escape");
  await page.keyboard.type("y");
  expect(await until(() => host.read("typed"))).toBe("y");
  host.write("typed", "");
});

test("a review's note goes on while the link drops", async () => {
  const { id } = (
    await host.ovvi(["--detach", "review", host.write("steps.md", "# Steps\n"), "--json"], herdr.inPane())
  ).json;
  await item("steps.md").getByRole("button", { name: "Review", exact: true }).click();
  await page.getByLabel("A note for the agent").click();
  await page.keyboard.type("Only if ");
  await dropLink();
  await page.keyboard.type("you take ");
  await tab(page, "w1:t1").waitFor();
  await page.keyboard.type("a backup");
  await page.getByRole("button", { name: "Approve", exact: true }).click();
  expect((await host.ovvi(["wait", id])).json.note).toBe("Only if you take a backup");
  await page.getByRole("button", { name: "Close", exact: true }).click();
});

test("F8 goes on to the next row, also before the listener has taken the answer", async () => {
  const ids = [await ask("First?"), await ask("Second?")];
  await item("Second?").waitFor();
  await item("Second?").getByRole("textbox").fill("two");
  await item("First?").getByRole("textbox").fill("one");
  process.kill(laptop.listener.child.pid, "SIGSTOP");
  try {
    await page.keyboard.press("Enter");
    await page.keyboard.press("F8");
    await until(async () => (await focused()).includes("Second?"));
    await page.keyboard.press("F8");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    expect(await focused()).toContain("Second?");
    await page.keyboard.press("m");
    await page.keyboard.press("Enter");
  } finally {
    process.kill(laptop.listener.child.pid, "SIGCONT");
  }
  expect(await Promise.all(ids.map(answerTo))).toEqual(["one", "two"]);
});

test("a tick outlasts a look at the terminal, and the abandoned text is not sent", async () => {
  const questions = [{ question: "Which colour?", header: "Paint", options: [{ label: "Red" }, { label: "Blue" }] }];
  const decided = hook({
    hook_event_name: "PermissionRequest",
    tool_name: "AskUserQuestion",
    tool_input: { questions },
  });
  await item("Which colour?").getByLabel("Another answer").fill("Mauve");
  await item("Which colour?").and(page.locator('[aria-disabled="false"]')).getByLabel("Blue").check();
  await page.getByRole("button", { name: "Terminal", exact: true }).click();
  await pane(page, "w1:p1").waitFor();
  await goHome();
  await item("Which colour?").getByRole("button", { name: "Send" }).click();
  const { updatedInput } = JSON.parse((await decided).stdout).hookSpecificOutput.decision;
  expect(updatedInput.answers).toEqual({ "Which colour?": "Blue" });
});

test("the palette goes to an agent while the focus is in Home", async () => {
  await page.locator(".home-row").focus();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("w1:p1");
  await page.keyboard.press("Enter");
  await page.getByRole("navigation", { name: "This agent" }).waitFor();
  expect(await page.locator(".home").count()).toBe(0);
});
