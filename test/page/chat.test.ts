import { afterEach, beforeEach, expect } from "bun:test";
import type { Locator, Page } from "playwright-core";
import { fakeAgent } from "../support/agent.ts";
import { expectAccessible } from "../support/axe.ts";
import { Chromium, hasChromium, pane, tab, testWithChromium } from "../support/browser.ts";
import { type HerdrHere, Home } from "../support/home.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
let home: Home;
let herdr: HerdrHere;
let agent: Awaited<ReturnType<typeof fakeAgent>>;
let page: Page;
let card: Locator;
let box: Locator;

beforeEach(async () => {
  home = new Home();
  if (!hasChromium) return;
  [herdr] = await Promise.all([home.herdr(), home.serve()]);
  [agent, page] = await Promise.all([fakeAgent(home, herdr), browser.window(home)]);
  card = pane(page, agent.pane);
  box = card.getByRole("textbox", { name: "Prompt" });
});
afterEach(() => home[Symbol.asyncDispose]());

const button = (name) => card.getByRole("button", { name, exact: true });
const words = (text) => card.getByText(text, { exact: true });
const inState = (state) => card.locator(`.chat[data-state="${state}"]`).waitFor();
const topOf = async (text) => (await words(text).boundingBox()).y;
const scroller = (action) => card.locator(".scroller").evaluate(action);
const atEnd = () => scroller((it) => it.scrollHeight - it.clientHeight - it.scrollTop < 2);
const blocks = (record, ...content) => ({ ...record, message: { ...record.message, content } });

testWithChromium(
  "a chat takes no keyboard, and shows records as they come, folded and with markup as text",
  async () => {
    await words("No messages yet").waitFor();
    expect(await card.locator(":focus").count()).toBe(0);

    const markup = "<img src=x onerror=document.title='ran'> **plain**";
    const input = { file_path: "/project/sum.ts", old_string: "a - b", new_string: "a + b" };
    const structuredPatch = [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ["-a - b", "+a + b"] }];
    agent.append(
      agent.prompt(markup),
      blocks(agent.answer(""), { type: "thinking", thinking: "The sign is wrong." }),
      blocks(agent.answer(""), { type: "tool_use", id: "run", name: "Bash", input: { command: "make test" } }),
      blocks(agent.prompt(""), { type: "tool_result", tool_use_id: "run", content: "<b>1 fails</b>", is_error: true }),
      blocks(agent.answer(""), { type: "tool_use", id: "fix", name: "Edit", input }),
      {
        ...blocks(agent.prompt(""), { type: "tool_result", tool_use_id: "fix", content: "Updated." }),
        toolUseResult: { filePath: input.file_path, structuredPatch },
      },
      blocks(agent.answer(""), { type: "tool_use", id: "cut", name: "Bash", input: { command: "make deploy" } }),
      agent.answer(`It is **fixed**. <script>document.title = "ran"</script>`),
    );
    expect(await card.locator(".markdown strong").textContent()).toBe("fixed");
    expect(await card.locator('[data-kind="prompt"]').textContent()).toBe(markup);
    await button("Bash make deploy no result").waitFor();
    expect(await button("Thinking").count()).toBe(0);
    await button("Ran 1 command, edited 1 file · 1 with no result +1 −1 1 failed").click();
    expect(await card.locator(".hunks ins").textContent()).toBe("a + b");
    expect(await card.locator(".chat").textContent()).not.toMatch(/The sign is wrong|1 fails/);
    await button("Thinking").click();
    await words("The sign is wrong.").waitFor();
    await button("Bash make test failed").click();
    await words("<b>1 fails</b>").waitFor();
    expect(await card.locator("img, script, :focus:not(.fold)").count()).toBe(0);
  },
);

testWithChromium(
  "a prompt is sent only on purpose, is typed only to an idle agent, and can be edited until then",
  async () => {
    await box.fill("one");
    await box.press("Shift+Enter");
    await box.pressSequentially("two");
    await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await box.pressSequentially("!");
    await button("Send").click();
    await until(async () => (await box.inputValue()) === "");
    expect(await card.locator("textarea:focus").count()).toBe(1);
    expect(await until(() => agent.typed().includes("two!\n") && agent.typed())).toMatch(/one\s+two!/);
    await card.locator("[data-message]").waitFor({ state: "detached" });

    await agent.show("working");
    await inState("working");
    await box.fill("my draft");
    await box.press("Enter");
    await card.getByText("It is sent once the agent is idle.").waitFor();
    expect(await box.inputValue()).toBe("");
    // Stop has come beside Send, and takes no click from a pointer that has rested there.
    await page.mouse.move(0, 0);
    await button("Stop").click();
    await until(() => agent.typed().endsWith("\x1b"));

    await agent.show("blocked");
    await card.getByText("claude needs you").waitFor();
    await card.getByText("A dialog is open").waitFor();
    await button("Edit").click();
    await until(async () => (await box.inputValue()) === "my draft");
    await button("Show the terminal").click();
    await card.locator(".terminal-card:focus-within").waitFor();
    await button("Chat").click();
    await until(async () => (await box.inputValue()) === "my draft");

    const other = await herdr.call("tab.create", { workspace_id: "w1" });
    await tab(page, other.tab.tab_id).click();
    await card.waitFor({ state: "hidden" });
    await tab(page, "w1:t1").click();
    await box.waitFor();
    expect(await box.inputValue()).toBe("my draft");
    await agent.show("idle");
    expect(agent.typed()).not.toContain("my draft");
  },
);

testWithChromium("a long conversation sticks to its end, and stays put for new turns and older pages", async () => {
  const turns = Array.from({ length: 200 }, (_, n) => ({ ...agent.prompt(`turn ${n}`), padding: "x".repeat(4000) }));
  await box.fill("my draft");
  await button("Terminal").click();
  await card.locator(".terminal-card").waitFor();
  agent.append(...turns);
  await button("Chat").click();
  await words("turn 199").waitFor();
  agent.append(agent.answer("first news"));
  await words("first news").waitFor();
  await until(atEnd);
  // The first prompt is also the title in the pane's header.
  expect(await card.locator(".scroller").getByText("turn 0", { exact: true }).count()).toBe(0);

  const earliest = card.locator("[data-kind]").first();
  const oldest = await earliest.textContent();
  const top = await scroller((it) => {
    it.scrollTop = 0;
    return it.querySelector("[data-kind] > p").getBoundingClientRect().y;
  });
  await until(async () => (await earliest.textContent()) !== oldest);
  expect(Math.abs((await topOf(oldest)) - top)).toBeLessThan(1.5);
  agent.append(agent.answer("second news"));
  await words("second news").waitFor();
  expect(Math.abs((await topOf(oldest)) - top)).toBeLessThan(1.5);

  const isBack = async () => Math.abs((await topOf(oldest)) - top) < 1.5;
  await tab(page, (await herdr.call("tab.create", { workspace_id: "w1" })).tab.tab_id).click();
  await card.waitFor({ state: "hidden" });
  agent.append(agent.answer("third news"));
  await tab(page, "w1:t1").click();
  await words("third news").waitFor();
  await until(isBack);
  await page.reload();
  await until(isBack);
  expect(await box.inputValue()).toBe("my draft");

  await until(async () => {
    await scroller((it) => it.scrollTo(0, 0));
    return (await earliest.textContent()) === "turn 0";
  });
  expect(await card.locator('[data-kind="prompt"]').allTextContents()).toEqual(turns.map((_, n) => `turn ${n}`));
  await button("Go to the end").click();
  await until(atEnd);
});

const call = (id, name, input) => blocks(agent.answer(""), { type: "tool_use", id, name, input });
const result = (id, content) => blocks(agent.prompt(""), { type: "tool_result", tool_use_id: id, content });

testWithChromium("answers and code are copied, a long prompt unfolds, and images and output are shown", async () => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const image = (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } });
  const png = Buffer.from(await Bun.file(`${import.meta.dir}/../../src/web/app-icon.png`).bytes());
  const padded = (mebibytes) => image(Buffer.concat([png, Buffer.alloc(mebibytes * 2 ** 20)]).toBase64());
  const source = "Run **this**:\n\n```sh\nmake  <all>\n```";
  agent.append(
    blocks(agent.prompt(""), { type: "text", text: `${"A line.\n".repeat(30)}The end.` }, padded(4)),
    call("shot", "Read", { file_path: "/shot.png" }),
    result("shot", [padded(11), image(btoa("<svg xmlns='http://www.w3.org/2000/svg'/>"))]),
    agent.prompt("<local-command-stdout>a   b\n  c</local-command-stdout>"),
    agent.answer(source),
  );
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await button("Copy the answer").press("Enter");
  await card.getByRole("status").getByText("Copied").waitFor();
  expect(await clipboard()).toBe(source);
  await button("Copy the code").click();
  await until(async () => (await clipboard()) === "make  <all>");
  expect(await card.locator('[data-kind="output"] pre').innerText()).toBe("a   b\n  c");
  await words("This image of 11 MiB is too large to show.").waitFor();
  await card.getByText("it is not a PNG").waitFor();

  expect(await card.getByText("The end.").count()).toBe(0);
  await button("Show all").click();
  await card.getByText("The end.").waitFor();
  await button("Image").scrollIntoViewIfNeeded();
  await until(() => card.locator("img").evaluate((it: HTMLImageElement) => it.naturalWidth === 512));
  await expectAccessible(page);
});

testWithChromium(
  "an opened run stays open and in place as it grows at both ends, and a call says that it waits",
  async () => {
    const command = (n) => [
      call(`c${n}`, "Bash", { command: `step ${n}` }),
      { ...result(`c${n}`, "ok"), padding: "x".repeat(20_000) },
    ];
    const commands = (from, count) => Array.from({ length: count }, (_, n) => command(from + n)).flat();
    await button("Terminal").click();
    await card.locator(".terminal-card").waitFor();
    agent.append(agent.prompt("Go"), ...commands(0, 60), agent.answer("A paragraph.\n\n".repeat(60)));
    await button("Chat").click();
    await words("A paragraph.").last().waitFor();
    await until(atEnd);
    // One step opens the run and scrolls to it, before the older page that this asks for can arrive.
    const [name, top] = await scroller(async (it) => {
      it.querySelector('[data-kind="run"] button').click();
      await Promise.resolve();
      it.scrollTop = 0;
      const row = it.querySelector("[data-in-run] .name");
      return [row.textContent, row.getBoundingClientRect().y];
    });
    expect(name).not.toBe("step 0");
    await until(async () => (await card.locator("[data-in-run] .name").first().textContent()) !== name);
    expect(Math.abs((await topOf(name)) - top)).toBeLessThan(1.5);

    await button("Go to the end").click();
    await agent.show("working");
    agent.append(...commands(100, 2));
    await button("Ran 2 commands").click();
    agent.append(...commands(102, 1), call("last", "Bash", { command: "rm -rf old" }));
    await button("Bash step 102").waitFor();
    await button("Ran 3 commands · 1 running").click();
    await button("Bash step 102").waitFor({ state: "detached" });
    await button("Bash rm -rf old running").waitFor();
    await agent.show("blocked");
    await button("Bash rm -rf old waiting").waitFor();
  },
);
