import { expect } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { answerRecord, fakeAgent } from "../support/agent.ts";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, chooseInMenu, pane, testWithChromium as test } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { hookedAgent } from "../support/hooked-agent.ts";
import { addHost } from "../support/machines.ts";
import { moddedAgent } from "../support/modded-agent.ts";
import { code, Repository } from "../support/repository.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };

const button = (page: Page, name: string | RegExp) =>
  page.getByRole("button", { name, exact: typeof name === "string" });
const agentTab = (page: Page, name: string) => page.locator(".agent-tabs").getByRole("button", { name });
const open = (page: Page, title: string) => page.locator(".agent-link").getByText(title, { exact: true }).click();
const focusedText = (page: Page) => page.evaluate(() => document.activeElement.textContent);
const steady = (page: Page) => page.locator('.pending-item[aria-disabled="false"]').first().waitFor();

function shopIn(home: Home) {
  const shop = new Repository(home, "shop");
  shop.commit({ "retry.ts": code(5), "plan.md": "# The plan\n" });
  return shop;
}

async function agentWithChanges(home: Home) {
  await home.ovvi(["setup", "claude", "--write"]);
  const cwd = shopIn(home).worktree("work");
  writeFileSync(`${cwd}/retry.ts`, code(6));
  const [agent, page] = await Promise.all([moddedAgent(home, cwd), browser.window(home, { unused: true })]);
  return { agent, page, cwd };
}

test("an agent is found by its work on any machine, and its screen has all that is needed to decide", async () => {
  await using home = await Home.serving();
  const box = await viaHost(home);
  await addHost(home, "box", box);
  const folder = shopIn(home).worktree("feat/retries");
  writeFileSync(`${folder}/retry.ts`, code(4) + code(3, "new"));
  const [retries, dark, page] = await Promise.all([
    hookedAgent(home, folder, "Back off between retries"),
    hookedAgent(box, shopIn(box).worktree("dark"), "Dark mode"),
    browser.window(home, { unused: true, colorScheme: "dark" }),
  ]);
  const removal = retries.asksToRun("rm -rf db/old", "Remove the old dumps", "This cannot be undone.");
  dark.asksToRun("npm run paint");
  const links = page.getByRole("region", { name: "shop", exact: true }).getByRole("listitem");
  await links.getByText("+3").waitFor();
  await button(page, "Home, 2 waiting").waitFor();
  expect((await links.allInnerTexts()).map((text) => text.replace(/\s+/g, " "))).toEqual([
    "Back off between retries needs you feat/retries · claude Changes +3 −1",
    "Dark mode needs you dark · claude on box",
  ]);

  await open(page, "Back off between retries");
  await page.locator(".chat").getByText("This cannot be undone.").waitFor();
  expect(page.url()).toMatch(/#agent=\w+$/);
  expect(await button(page, "Allow").count()).toBe(1);
  expect(await page.locator("main").innerText()).not.toMatch(/npm run paint|running/);
  await expectAccessible(page);

  await page.getByRole("textbox", { name: "Prompt" }).fill("Half a thought");
  const { shown } = (await retries.ovvi("open", "plan.md", "--json")).json;
  expect(shown).toBe(false);
  await button(page, "Show").click();
  await page.getByRole("heading", { name: "The plan" }).waitFor();
  expect(await agentTab(page, "plan.md").getAttribute("aria-current")).toBe("page");
  await agentTab(page, "Changes").click();
  await page.getByText('"new"').first().waitFor();
  await expectAccessible(page);
  await page.reload();
  await page.getByText('"new"').first().waitFor();
  expect(await page.getByRole("textbox", { name: "Prompt" }).inputValue()).toBe("Half a thought");
  await page.keyboard.press("F8");
  await until(async () => (await focusedText(page)).includes("rm -rf db/old"));
  await page.keyboard.type("monly the dumps");
  await page.getByText("These words go only with Deny").waitFor();
  expect(await button(page, "Allow").isDisabled()).toBe(true);
  await page.getByLabel("Why you deny it").fill("");
  await page.keyboard.press("Escape");
  await until(async () => {
    await page.keyboard.press("y");
    return removal.stdout.includes('"allow"');
  });

  await button(page, "Rename").click();
  await page.keyboard.type("<i>Jitter</i>\n");
  await page.getByRole("heading", { name: "<i>Jitter</i>", level: 1 }).waitFor();
  await agentTab(page, "Conversation").click();
  retries.append(answerRecord("A line.\n\n".repeat(90)));
  await page.locator(".chat").getByText("A line.").last().waitFor();
  await page.locator(".scroller").hover();
  await page.mouse.wheel(0, -900);
  await button(page, "Go to the end").waitFor();
  await retries.finishes("The delay has a ceiling now.");
  await button(page, "Home, 2 waiting").click();
  await open(page, "<i>Jitter</i>");
  await button(page, "Home, 1 waiting").waitFor();
  expect((await page.locator(".chat").getByText("a ceiling now").boundingBox()).y).toBeLessThan(800);
  for (const [query, title] of Object.entries({ ceiling: "<i>Jitter</i>", "wt/shop-dark": "Dark mode" })) {
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox", { name: /^Title/ }).fill(query);
    await until(async () => (await page.getByRole("listbox").locator(".name").allInnerTexts()).join() === title);
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: title, level: 1 }).waitFor();
  }
  await dark.hook({ hook_event_name: "SessionEnd" }).done;
  await page.locator(".bar").getByText("ended").waitFor();
  await page.locator(".chat").getByText("Dark mode").waitFor();
  await page.reload();
  await page.getByRole("heading", { name: "This agent is not running" }).waitFor();
});

test("a note on an agent's changes goes on through /clear and a review against another base, and is sent whole", async () => {
  await using home = await Home.serving();
  const { agent, page, cwd } = await agentWithChanges(home);
  await page
    .locator(".home")
    .getByRole("button", { name: /^Changes/ })
    .click();
  await page.getByText("item5").waitFor();
  await button(page, "Write to the agent").click();
  await page.keyboard.type("Only ");
  agent.hook("SessionEnd");
  agent.hook("UserPromptSubmit", { session_id: "cleared", prompt: "Begin again" });
  await page.getByRole("heading", { name: "Begin again", level: 1 }).waitFor();
  await page.keyboard.type("with ");
  const reviewed = home.ovvi(["review", "--base", "main", "--json"], { cwd, env: { OVVI_CALLER: "cleared" } });
  await button(page, "Go to the review").waitFor();
  await page.keyboard.type("a backup");
  await page.keyboard.press("F6");
  await button(page, "Request changes").click();
  expect((await reviewed).json.note).toBe("Only with a backup");
});

test("a link to a conversation goes on through /clear, and the box under unsent comments is the one that sends them", async () => {
  await using home = await Home.serving();
  const { agent, page } = await agentWithChanges(home);
  const id = await page.locator(".home-row").getAttribute("data-row");
  await page.evaluate((id) => location.assign(`#agent=${id}`), id);
  const box = page.getByRole("textbox", { name: "Prompt" });
  await box.fill("Half a thought");
  agent.hook("SessionEnd");
  agent.hook("UserPromptSubmit", { session_id: "cleared", prompt: "Begin again" });
  await page.getByRole("heading", { name: "Begin again", level: 1 }).waitFor();

  await agentTab(page, "Changes").click();
  await page.locator(".line", { hasText: "item5" }).locator(".number").last().click();
  await page.keyboard.type("Why?");
  await page.keyboard.press("Control+Enter");
  await page.getByText("This message goes without your 1 comment.").waitFor();
  await box.fill("");
  await page.getByLabel("A note for the agent").focus();
  expect([await box.count(), await button(page, "Send").count()]).toEqual([0, 1]);
  await button(page, "Send").click();
  await box.waitFor();
});

for (const [kind, device] of Object.entries({ laptop: {}, phone: PHONE }))
  test(`on a ${kind}, a tall request keeps its buttons in sight, and the conversation its end`, async () => {
    await using home = await Home.serving();
    const agent = await hookedAgent(home, shopIn(home).worktree("work"), "Tidy up");
    agent.append(answerRecord(`${"A line.\n\n".repeat(90)}The end.`));
    const page = await browser.window(home, { unused: true, ...device });
    await page.locator(".home-row h3 button").click();
    const long = "A step.\n\n".repeat(60);
    const options = [{ label: "Red" }, { label: "Blue" }];
    const questions = [1, 2, 3, 4].map((n) => ({
      question: `Question ${n}?`,
      header: "",
      options,
      multiSelect: false,
    }));
    const items = page.locator(".agent-items");
    for (const [name, tool_name, tool_input] of [
      ["Allow", "Bash", { command: long }],
      ["Approve", "ExitPlanMode", { plan: long }],
      ["Send", "AskUserQuestion", { questions }],
    ]) {
      await agent.hook({ hook_event_name: "UserPromptSubmit", prompt: "Go on" }).done;
      await items.waitFor({ state: "detached" });
      agent.hook({ hook_event_name: "PermissionRequest", tool_name, tool_input });
      const inner = await items.getByRole("button", { name }).boundingBox();
      const outer = await items.boundingBox();
      expect(inner.y + inner.height, name).toBeLessThanOrEqual(outer.y + outer.height);
    }
    // One item takes another's place between two frames, as when it is answered elsewhere.
    const left = await page.evaluate(async () => {
      const [items, view] = [document.querySelector(".agent-items"), document.querySelector(".log > .scroller")];
      await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      const item = items.firstChild;
      item.remove();
      view.getBoundingClientRect();
      items.append(item);
      for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
      return view.scrollHeight - view.clientHeight - view.scrollTop;
    });
    expect(left).toBeLessThan(2);
  });

test("like agents are told apart in a narrow row, and a conversation says what was denied and answered", async () => {
  await using home = await Home.serving();
  const shop = shopIn(home);
  const [server] = await Promise.all(
    ["server", "client"].map((side) =>
      hookedAgent(
        home,
        shop.worktree(`feature/PLAT-48213-retry-with-a-growing-delay-${side}`),
        `Please look at the failing tests and fix the ${side}`,
      ),
    ),
  );
  const result = (id: string, is_error: boolean, more: object) => [
    { ...answerRecord(""), message: { content: [{ type: "tool_use", id, name: id, input: {} }] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, is_error }] }, ...more },
  ];
  server.append(
    ...result("Bash", true, { toolDenialKind: "permission-rule" }),
    ...result("AskUserQuestion", false, { toolUseResult: { answers: { "Which colour?": "Mauve" } } }),
  );
  const page = await browser.window(home, { unused: true });
  const link = page.locator(".agent-link", { hasText: "delay-server" });
  await link.waitFor();
  const areEndsInSight = await link.locator(".split-title > :last-child, .tail").evaluateAll((parts) =>
    parts.map((part) => {
      const [text, range, box] = [
        part.querySelector("bdi")?.firstChild ?? part.firstChild,
        new Range(),
        part.getBoundingClientRect(),
      ];
      range.setStart(text, text.length - "server".length);
      range.setEnd(text, text.length);
      const { left, right } = range.getBoundingClientRect();
      return left >= box.left - 1 && right <= box.right + 1;
    }),
  );
  expect(areEndsInSight).toEqual([true, true, true]);
  await link.click();
  await page.locator(".chat").getByText("1 denied").waitFor();
  expect(await page.locator(".given-answers").innerText()).toBe("Which colour?\nMauve");

  await page.getByRole("textbox", { name: "Prompt" }).fill("Half a thought");
  await page.locator(".agent-link", { hasText: "delay-client" }).click();
  await button(page, /^Inbox/).click();
  await page.locator(".drawer").waitFor();
  expect(await page.locator(".notice.unsent").count()).toBe(0);
  rmSync(home.at("wt"), { recursive: true });
  await link.waitFor({ state: "detached" });
  expect(await page.locator(".project h2").allInnerTexts()).toEqual(["shop"]);
});

test("`status`, `shown`, `reveal` and `view` are true of an agent's screen", async () => {
  await using home = new Home();
  const [herdr] = await Promise.all([home.herdr(), home.serve()]);
  const [agent, page] = await Promise.all([fakeAgent(home, herdr), browser.window(home, { unused: true })]);
  const ovvi = async (...args: string[]) => (await home.ovvi([...args, "--json"], herdr.inPane(agent.pane))).json;
  await page.locator(".home-row").waitFor();
  expect(await ovvi("shown")).toEqual({ shown: [], floating: [], windows: 0 });

  await page.locator(".agent-link").click();
  await until(async () => (await ovvi("status")).shown);
  expect(await ovvi("shown")).toEqual({ shown: [agent.pane], floating: [], windows: 1 });
  expect([(await ovvi("reveal", agent.pane)).shown, (await ovvi("reveal", "w1:p1")).shown]).toEqual([true, false]);
  await ovvi("view", agent.pane, "tui");
  await pane(page, agent.pane).locator(".xterm").waitFor();
  await agentTab(page, "Conversation").click();
  await until(async () => (await ovvi("card", agent.pane)).view === "chat");

  await agentTab(page, "Terminal").click();
  await page.getByRole("textbox", { name: "Prompt" }).focus();
  await until(async () => {
    await page.keyboard.press("Shift+Tab");
    return page.evaluate(() => document.activeElement.matches(".agent-tabs > *"));
  }, "Shift+Tab to pass the terminal");
  await agentTab(page, "Conversation").click();

  // A dialog before the first prompt shows in place of the empty conversation.
  await agent.show("blocked");
  await page.getByText("Answer it in the terminal above").waitFor();
  await pane(page, agent.pane).getByText("Do you want to proceed?").waitFor();

  await agent.show("idle");
  agent.append(agent.prompt("Tidy up"), agent.answer("It is tidy."));
  await page.locator(".chat").getByText("It is tidy.").waitFor();
  await agent.show("blocked");
  await button(page, "Show the terminal").click();
  await pane(page, agent.pane).getByText("Do you want to proceed?").waitFor();
  expect(agent.typed()).toBe("");
});

test("Home is a queue that counts each question and each unseen turn, and holds eight agents", async () => {
  await using home = await Home.serving();
  const shop = shopIn(home);
  const agents = await Promise.all(
    Array.from({ length: 8 }, (_, n) => hookedAgent(home, shop.worktree(`b${n}`), `Task ${n}`)),
  );
  const asking = agents.map((agent) => agent.asksToRun("npm run migrate", "Apply it", "The migration is ready."));
  const page = await browser.window(home, { unused: true });
  await page.getByText("The migration is ready.").nth(7).waitFor();
  const { y, height } = await page.locator(".home-row").nth(7).boundingBox();
  expect(y + height).toBeLessThanOrEqual(790);

  const { pane: card } = (await agents[7].ovvi("open", "plan.md", "--float", "--json")).json;
  await button(page, "Unfold").waitFor();
  await until(async () => !(await agents[7].ovvi("card", card, "--json")).json.shown);
  await button(page, "Put back").click();

  for (const n of [4, 5, 6, 7]) {
    await agents[n].hook({ hook_event_name: "UserPromptSubmit", prompt: "Go on" }).done;
    await asking[n].done;
  }
  await agents[4].finishes(`It is **done**.\n\n${"- A change\n".repeat(9)}\nThat is all.`);
  await agents[5].finishes("Nothing had to change.");
  await button(page, "Home, 6 waiting").waitFor();
  await page.locator(".last-message strong").waitFor();
  await expectAccessible(page);

  for (const question of ["One?", "Two?", "Three?"]) await agents[6].ovvi("--detach", "ask", question);
  await button(page, "Home, 9 waiting").waitFor();
  await until(async () => (await page.title()) === "(9) ovvi");
  await button(page, /^Inbox/).click();
  expect(await page.getByText("Three?", { exact: true }).count()).toBe(1);
  for (const text of [...Array(4).fill("npm run migrate"), "One?", "Two?", "Three?", "It is done."]) {
    await page.keyboard.press("F8");
    await until(async () => (await focusedText(page)).includes(text));
    // F8 goes on from an item that has been answered, and not from the top.
    if (text !== "Two?") continue;
    await home.ovvi(["answer", await page.locator(":focus").getAttribute("data-item"), "no"]);
    await page.getByText("Two?", { exact: true }).waitFor({ state: "detached" });
  }
  const said = page.locator(".home-row:focus .said");
  expect((await said.boundingBox()).height).toBeLessThan(50);
  await page.keyboard.press("e");
  await until(() => said.evaluate((it) => it.clientHeight > 200 && it.scrollHeight === it.clientHeight));
  const rest = page.getByText("The rest of this message is in the agent's conversation.");
  expect(await rest.count()).toBe(0);
  await page.keyboard.press("s");
  await button(page, "Home, 7 waiting").waitFor();
  await agents[5].finishes("A long report. ".repeat(500));
  await page.locator(".home-row", { hasText: "A long report." }).getByRole("button", { name: "Show all" }).click();
  await rest.waitFor();
  await open(page, "Task 5");
  await button(page, "Home, 6 waiting").waitFor();
});

test("a phone's bar has few buttons, each with a label, and leads from a card back to its agent and to Home", async () => {
  await using home = await Home.serving();
  const agent = await hookedAgent(
    home,
    shopIn(home).worktree("a/very/long/branch".repeat(4)),
    "A long title, ".repeat(9),
  );
  await agent.ovvi("open", "plan.md");
  agent.asksToRun("rm -rf db/old", "Remove the old dumps", "This cannot be undone.");
  const page = await browser.window(home, PHONE);
  const labels = () => page.locator(".bar > button").locator(".label").allInnerTexts();
  await steady(page);
  await expectAccessible(page);
  await page.locator(".home-row h3 button").tap();
  await steady(page);
  expect(await labels()).toEqual(["Home", "Projects", "More"]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await expectAccessible(page);
  await agentTab(page, "plan.md").tap();
  await page.getByRole("heading", { name: "The plan" }).waitFor();
  await button(page, "Agent").tap();
  await page.locator(".chat").getByText("This cannot be undone.").waitFor();
  // The menu opens in the very frame in which a panel closes.
  await chooseInMenu(page, "Inbox");
  await page.locator(".drawer:focus").waitFor();
  await page.evaluate(async () => {
    document.querySelector(".drawer header .icon-button:last-child").click();
    while (document.querySelector(".drawer")) await null;
    document.querySelector("[popovertarget]").click();
    for (let n = 0; n < 3; n++) await new Promise(requestAnimationFrame);
  });
  expect(await focusedText(page)).toContain("Rename this agent");
  await page.keyboard.press("Escape");
  await chooseInMenu(page, "Rename this agent");
  await page.keyboard.type("Short\n");
  await page.getByRole("heading", { name: "Short" }).waitFor();
  await button(page, "Projects").tap();
  await expectAccessible(page);
});
