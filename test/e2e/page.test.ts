import { expect } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { Chromium, hasChromium, pane, setHidden, tab, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { addHost } from "../support/machines.ts";
import { testIf } from "../support/needs.ts";
import { invite, trade } from "../support/paired-window.ts";
import { descendantsOf } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { hasTmux, startTmux } from "../support/tmux.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testWithTabs(browser);
const testWithTmux = testWithTabs(browser, testIf(hasChromium && hasTmux, "chromium and tmux"));
const MARKUP = '<img src=x onerror="window.injected=1"><b>bold</b>';
const RECORD_KEYS = "tty > ~/tty; stty raw -echo; echo raw-$((6*7)); cat > ~/typed";

test("the sidebar lists the tabs and the desk, and a tab has herdr's split as it changes", async (window) => {
  const { page, button, heading, ovvi, choose } = window;
  await tab(page, "w1:t1").getByText("working").waitFor();
  expect(await tab(page, "w1:t2").innerText()).toMatch(/review\s+needs you/);
  await until(async () => (await page.title()) === "(1) ovvi");
  await button("Desk").click();
  await heading("Nothing on the desk yet").waitFor();

  await choose("w1:t1", "w1:p1");
  async function share() {
    const [left, right] = [await pane(page, "w1:p1").boundingBox(), await pane(page, "w1:p2").boundingBox()];
    expect(right.x).toBeCloseTo(left.x + left.width, 0);
    return left.width / (left.width + right.width);
  }
  expect(await share()).toBeCloseTo(0.7, 1);
  await ovvi(["balance"]);
  await until(async () => Math.abs((await share()) - 0.5) < 0.02);
});

test("a terminal is live and keeps its size, but for the time that a click holds control", async (window) => {
  const { home, herdr, page, rows, shows, run, streaming } = window;
  async function sizeTold(file: string) {
    await run("w1:p1", `stty size > ~/${file}`);
    return until(() => home.read(file));
  }
  await run("w1:p1", "echo live-$((6*7))");
  await shows("w1:p1", "live-42");
  await streaming("observe w1:p1", "observe w1:p2");
  const before = await sizeTold("before");
  await page.setViewportSize({ width: 1200, height: 640 });
  await pane(page, "w1:p1").hover();
  await page.mouse.wheel(0, -100);
  await run("w1:p1", "echo still-$((6*7))");
  await shows("w1:p1", "still-42");
  expect(await sizeTold("after")).toBe(before);

  await pane(page, "w1:p1").locator(".xterm-view").click();
  await page.keyboard.type("stty size > ~/controlled\n");
  const size = await until(() => home.read("controlled"));
  expect(size).not.toBe(before);
  // The shell can write its file before herdr has sent a frame of the new size.
  const lines = rows("w1:p1").locator("> div");
  await until(async () => (await lines.count()) === Number.parseInt(size, 10));
  await streaming("control w1:p1", "observe w1:p2");
  await until(async () => {
    const { read } = await herdr.call("pane.read", { pane_id: "w1:p1", source: "visible" });
    return (await lines.first().innerText()).trim() === read.text.split("\n")[0].trim();
  });

  await page.getByRole("heading", { level: 1 }).click();
  await streaming("observe w1:p1", "observe w1:p2");
  expect(await page.locator('[data-control="true"]').count()).toBe(0);
});

test("an observed terminal scrolls sideways only when its text is wider than its room", async (window) => {
  const { page, shows, run } = window;
  const overflows = () =>
    pane(page, "w1:p2")
      .locator(".xterm-view")
      .evaluate((glass) => glass.scrollWidth > glass.clientWidth);
  await run("w1:p2", "echo short-$((6*7))");
  await shows("w1:p2", "short-42");
  expect(await overflows()).toBe(false);
  await run("w1:p2", "printf '%0110d %s\\n' 0 far-$((6*7))");
  await shows("w1:p2", "far-42");
  await until(overflows);
});

test("the wheel and Shift+PageDown scroll herdr's history", async ({ page, button, rows, shows, takeControl }) => {
  await takeControl("w1:p1");
  await page.keyboard.type("seq -f row-%g. 200\n");
  await shows("w1:p1", "row-200.");
  await page.mouse.wheel(0, -10_000);
  await shows("w1:p1", "row-1.");
  await page.keyboard.press("Shift+PageDown");
  await rows("w1:p1").getByText("row-1.").waitFor({ state: "detached" });
  const sign = button(/^Scrolled back/);
  for (const leave of [
    () => sign.click(),
    () => page.keyboard.press("ArrowLeft"),
    () => page.keyboard.press("Enter"),
  ]) {
    await page.keyboard.press("Shift+PageUp");
    await sign.waitFor();
    await leave();
    await shows("w1:p1", "row-200.");
    await sign.waitFor({ state: "detached" });
  }
});

test("an agent moves neither the view nor the keyboard, and Show leads to its pane", async (window) => {
  const { herdr, page, button, shows, chosenTab, streaming, ovvi, takeControl } = window;
  await takeControl("w1:p1");
  await ovvi(["reveal", "w1:p3"]);
  await ovvi(["float", "w1:p2"]);
  await herdr.call("tab.create", { workspace_id: "w1", label: "later", focus: true });
  await Promise.all([tab(page, "w1:t4").waitFor(), button("Show").waitFor(), page.locator(".floats").waitFor()]);
  expect(await chosenTab()).toBe("w1:t1");
  await page.keyboard.type("echo kept-$((6*7))\n");
  await shows("w1:p1", "kept-42");
  await ovvi(["unfloat", "w1:p2"]);

  await button("Show").click();
  await streaming("observe w1:p3");
  expect(await chosenTab()).toBe("w1:t2");
  expect(await page.locator(".notice").count()).toBe(0);
  expect((await ovvi(["shown"])).shown).toEqual(["w1:p3"]);
  const { snapshot } = await herdr.call("session.snapshot");
  expect(snapshot).toMatchObject({ focused_tab_id: "w1:t4", focused_pane_id: "w1:p5" });
  await herdr.call("pane.focus", { pane_id: "w1:p1" });
});

test("a hidden page streams nothing and catches up, and one closed in control leaves no process", async (window) => {
  const { page, listener, shows, run, streaming, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  await streaming("observe w1:p3");
  await setHidden(page, true);
  await streaming();
  expect((await ovvi(["shown"])).shown).toEqual([]);
  await run("w1:p3", "echo unseen-$((6*7))");
  await setHidden(page, false);
  await shows("w1:p3", "unseen-42");

  await pane(page, "w1:p3").locator(".xterm-view").click();
  await streaming("control w1:p3");
  await page.close();
  await until(() => descendantsOf(listener.pid).length === 0);
});

test("the palette and F6 reach a terminal by keyboard, where a key takes control", async (window) => {
  const { home, page, shows, run, streaming } = window;
  const focused = () => page.evaluate(() => document.activeElement.closest("[data-region]")?.ariaLabel);
  await run("w1:p4", RECORD_KEYS);
  await page.keyboard.press("Control+k");
  expect(await page.getByRole("option").first().innerText()).toContain("needs you");
  await page.keyboard.type("nowhere");
  await page.getByText("No pane matches.").waitFor();
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("Control+k");
  await page.keyboard.type("keys\n");
  await shows("w1:p4", "raw-42");
  await until(async () => (await focused())?.endsWith("w1:p4"));
  await streaming("observe w1:p4");

  await page.keyboard.press("a");
  await until(() => home.read("typed") === "a");
  await page.keyboard.press("F6");
  expect(await focused()).toBe("Machines and sessions");
  await streaming("observe w1:p4");
  await page.keyboard.press("Shift+F6");
  await page.keyboard.press("Enter");
  await page.keyboard.press("b");
  await until(() => home.read("typed") === "ab");
});

test("a terminal's links say where they lead, and a screen reader can read it", async (window) => {
  const { home, page, button, rows, shows, run, choose, takeControl } = window;
  await run("w1:p4", RECORD_KEYS);
  await choose("w1:t3", "w1:p4");
  await shows("w1:p4", "raw-42");
  await takeControl("w1:p4");
  const site = "https://example.com/";
  const print = (text) => writeFileSync(home.read("tty").trim(), text);
  print(`\r\n${site}plain\r\n\x1b]8;;${site}marked\x1b\\the label\x1b]8;;\x1b\\\r\n`);
  for (const [text, path] of Object.entries({ "/plain": "plain", "the label": "marked" })) {
    const { x, y } = await rows("w1:p4").locator("> div", { hasText: text }).boundingBox();
    await page.mouse.move(x + 20, y + 6);
    await page.locator(".link-target", { hasText: `${site}${path}` }).waitFor();
  }
  await page.evaluate(() => Object.assign(window, { open: (address) => Object.assign(window, { opened: address }) }));
  await page.mouse.down();
  await page.mouse.up();
  expect(await page.evaluate(() => window.opened)).toBe(`${site}marked`);

  const spoken = pane(page, "w1:p4").getByRole("listitem").filter({ hasText: "the label" });
  expect(await spoken.count()).toBe(0);
  await button("Screen reader mode").press("Enter");
  await spoken.waitFor();
  await button("Screen reader mode").press("Enter");
  await spoken.waitFor({ state: "detached" });
  // The program has not asked for the mouse, so the click has typed nothing.
  await pane(page, "w1:p4").locator("textarea").press("c");
  expect(await until(() => home.read("typed"))).toBe("c");
});

test("special keys and pastes arrive in the form that the program has asked for", async (window) => {
  const { home, page, shows, run, choose, takeControl } = window;
  await run("w1:p4", RECORD_KEYS);
  await choose("w1:t3", "w1:p4");
  await shows("w1:p4", "raw-42");
  await takeControl("w1:p4");
  async function sends(key, bytes) {
    const from = home.read("typed").length;
    await page.keyboard.press(key);
    await until(() => home.read("typed").length >= from + bytes.length, key);
    expect(home.read("typed").slice(from)).toBe(bytes);
  }
  const plain = {
    ArrowUp: "\x1b[A",
    "Control+ArrowLeft": "\x1b[1;5D",
    Home: "\x1b[H",
    Delete: "\x1b[3~",
    PageUp: "\x1b[5~",
    Escape: "\x1b",
    Tab: "\t",
    "Shift+Tab": "\x1b[Z",
    "Shift+Enter": "\x1b\r",
    Backspace: "\x7f",
    "Control+c": "\x03",
    "Control+k": "\x0b",
  };
  for (const [key, bytes] of Object.entries(plain)) await sends(key, bytes);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("one\ntwo é"));
  await sends("Control+Shift+V", "one\ntwo é");

  writeFileSync(home.read("tty").trim(), "\x1b[?1h\x1b[?2004hswitched");
  await shows("w1:p4", "switched");
  await sends("ArrowUp", "\x1bOA");
  await sends("Control+Shift+V", "\x1b[200~one\ntwo é\x1b[201~");

  const from = home.read("typed").length;
  await page.evaluate(() => {
    const press = (init) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", init));
    for (const [key, keyCode] of Object.entries({ ArrowDown: 40, Enter: 13 })) {
      press({ key, keyCode, isComposing: true });
      press({ key, keyCode: 229 });
    }
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "p");
    for (let round = 0; round < 10; round++) {
      press({ key: "Tab", keyCode: 9 });
      document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      press({ key: "ArrowUp", keyCode: 38 });
    }
  });
  const burst = "\t\x1b[200~p\x1b[201~\x1bOA".repeat(10);
  await until(() => home.read("typed").length >= from + burst.length);
  expect(home.read("typed").slice(from)).toBe(burst);

  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File(["pixels"], "a $shot.png"));
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  const pasted = await until(() => home.read("typed").slice(from + burst.length));
  const path = pasted.split("'")[1];
  expect(pasted).toBe(`\x1b[200~'${path}' \x1b[201~`);
  expect(await Bun.file(path).text()).toBe("pixels");

  const cdp = await page.context().newCDPSession(page);
  const { x, y } = await pane(page, "w1:p4").boundingBox();
  const data = { items: [], files: [home.at(".local"), home.write("beside.txt", "")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await cdp.send("Input.dispatchDragEvent", { type, x: x + 60, y: y + 80, data });
  await page.getByText("A folder cannot be sent.").waitFor();
  await until(() => home.read("typed").includes("/beside.txt "), "the path of the file beside the folder");
});

test("a float moves by drag and by keys, and one on top stays over the others", async (window) => {
  const { page, heading, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  await ovvi(["float", "w1:p1", "--on-top"]);
  const float = pane(page, "w1:p1");
  const start = await float.boundingBox();
  await page.mouse.move(start.x + 200, start.y + 16);
  await page.mouse.down();
  await page.mouse.move(start.x + 150, start.y + 56);
  await page.mouse.up();
  await float.getByLabel("Move with the arrow keys").press("ArrowLeft");
  await float.getByLabel("Resize with the arrow keys").press("ArrowDown");
  expect(await float.boundingBox()).toEqual({
    x: start.x - 74,
    y: start.y + 40,
    width: start.width,
    height: start.height + 24,
  });

  await pane(page, "w1:p3").getByLabel("Float").click();
  await heading("codex is floating").waitFor();
  const front = ([x, y]) => document.elementFromPoint(x, y).closest(".pane").dataset.pane;
  expect(await page.evaluate(front, [start.x + 200, start.y + 200])).toBe("w1:p1");
  await float.getByLabel("Put back").click();
  await ovvi(["unfloat", "w1:p3"]);
  await page.locator(".floats").first().waitFor({ state: "detached" });
});

test("floats never share a spot, come forward with the focus, and show the latest output", async (window) => {
  const { page, rows, shows, run, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  const [a, b] = [pane(page, "w1:p1"), pane(page, "w1:p3")];
  await run("w1:p3", "seq 90; echo last-$((6*7))");
  await shows("w1:p3", "last-42");
  for (const words of ["float w1:p1", "float w1:p3", "unfloat w1:p1", "float w1:p1"]) {
    const [verb, id] = words.split(" ");
    await ovvi([verb, id]);
    await page.locator(`.floats[data-pane="${id}"]`).waitFor({ state: verb === "float" ? "visible" : "detached" });
  }
  const depth = (float) => float.evaluate(({ style }) => Number(style.zIndex));
  await until(async () => (await depth(a)) > (await depth(b)));
  expect(await a.boundingBox()).not.toEqual(await b.boundingBox());
  await b.getByLabel("Move with the arrow keys").focus();
  await until(async () => (await depth(b)) > (await depth(a)));
  await until(async () => {
    const [line, float] = [await rows("w1:p3").getByText("last-42").boundingBox(), await b.boundingBox()];
    return line.y > float.y && line.y + line.height < float.y + float.height;
  });
  for (const id of ["w1:p1", "w1:p3"]) await ovvi(["unfloat", id]);
  await page.locator(".floats").first().waitFor({ state: "detached" });
});

test("markup and escapes in names and notifications show as text, and the inbox leads to the pane", async (window) => {
  const { herdr, page, button, chosenTab, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  const text = `${MARKUP}\x1b[31m`;
  await herdr.call("pane.rename", { pane_id: "w1:p3", label: text });
  await herdr.call("tab.rename", { tab_id: "w1:t2", label: text });
  await herdr.call("workspace.rename", { workspace_id: "w1", label: text });
  expect((await ovvi(["notify", text, text], herdr.inPane("w1:p2"))).via).toContain("desktop");
  await button("Inbox, 1 unread").click();
  const places = [".pane h2", ".bar .here", ".sidebar h3", ".notice h2", ".notice .detail", ".entry strong"];
  for (const place of places) await page.locator(place, { hasText: MARKUP }).waitFor();
  expect(await page.locator("#app img, #app b").count()).toBe(0);
  expect(await page.evaluate(() => window.injected)).toBeUndefined();

  await page.locator(".entry").click();
  await pane(page, "w1:p2").waitFor();
  expect(await chosenTab()).toBe("w1:t1");
  await button("Inbox").waitFor();
  await button("Dismiss").click();
  await page.locator(".notice").waitFor({ state: "detached" });
});

test("Copy fills the browser's clipboard and answers the agent, and Cancel does neither", async (window) => {
  const { home, page, button, ovvi } = window;
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await until(async () => (await ovvi(["shown"])).windows === 1, "the window");
  const text = `${"é✓ long\n".repeat(20_000)}end`;
  const copied = home.ovvi(["copy"], { stdin: text });
  await button("Copy").click();
  expect((await copied).code).toBe(0);
  await page.locator(".click-request").waitFor({ state: "detached" });
  const cancelled = home.ovvi(["copy"], { stdin: "unwanted" });
  await button("Cancel").click();
  expect((await cancelled).stderr).toContain("declined");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
});

test("once allowed, the browser notifies in place of the desktop, and a click leads to the pane", async (window) => {
  const { home, herdr, page, ovvi } = window;
  await page.context().grantPermissions(["notifications"]);
  await page.evaluate(() => {
    window.Notification = class extends Notification {
      constructor(...args) {
        super(...args);
        window.banner = this;
      }
    };
    dispatchEvent(new Event("focus"));
  });
  // The listener hears of the permission before it hears of this.
  await tab(page, "w1:t3").click();
  await until(async () => (await ovvi(["shown"])).shown.includes("w1:p4"));
  expect((await ovvi(["notify", "Built", "No warnings"], herdr.inPane("w1:p3"))).via).toEqual(["inbox", "window"]);
  expect(home.read("notified")).not.toContain("Built");
  expect(await page.evaluate(() => `${banner.title}: ${banner.body}`)).toStartWith("Built: No warnings\ncodex");
  await page.evaluate(() => banner.dispatchEvent(new Event("click")));
  await pane(page, "w1:p3").waitFor();
});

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

test("a permission keeps off the cursor, is read whole in Home, and no hasty key allows it", async (window) => {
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
});

test("a plan takes comments, and its second round shows what has changed", async ({ home, page, button }) => {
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

test("at 390 px it shows one pane at a time, and nothing sticks out", async (window) => {
  const { herdr, page, button, streaming, ovvi } = window;
  async function expectToFit() {
    const wide = await page.evaluate(() =>
      [
        ...document.querySelectorAll(
          "main, .bar > *, .pane, .sheet > header > *, .home-row *, .notice, .drawer, dialog, nav",
        ),
      ]
        .filter((element) => element.getBoundingClientRect().left < 0 || element.getBoundingClientRect().right > 390)
        .map((element) => element.className),
    );
    expect(wide).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
  const label = "A long name, ".repeat(4);
  await herdr.call("pane.rename", { pane_id: "w1:p3", label });
  await herdr.call("tab.rename", { tab_id: "w1:t2", label });
  await herdr.call("workspace.rename", { workspace_id: "w1", label });
  await page.getByRole("navigation").getByRole("button", { name: /^Home/ }).click();
  await ovvi(["notify", label, label]);
  await button("Inbox, 1 unread").waitFor();
  await page.setViewportSize({ width: 390, height: 800 });
  for (const opener of [/^Inbox/, "Jump to a pane", "Sessions"]) {
    await page.keyboard.press("Escape");
    await button(opener).click();
    await expectToFit();
  }
  await tab(page, "w1:t1").click();
  await page.getByRole("navigation", { name: "Panes of this tab" }).getByText("claude").click();
  await streaming("observe w1:p2");
  await ovvi(["float", "w1:p3"]);
  await page.locator(".floats").waitFor();
  await expectToFit();
  await button("Put back").click();
});

testWithChromium("a browser with no code or a used one is told what to run, and a new code pairs it", async () => {
  await using home = new Home();
  await Promise.all([home.herdr(), home.serve()]);
  const { port, code } = await invite(home);
  await trade({ port, code });
  const stranger = await browser.page(home);
  await stranger.goto(`http://127.0.0.1:${port}`);
  await stranger.getByText("This browser is not paired").waitFor();
  await stranger.goto(`http://127.0.0.1:${port}/#code=${code}`);
  await stranger.getByText("This address has been used").waitFor();
  expect(await stranger.locator("#app").innerText()).toContain("ovvi window");
  await stranger.goto((await home.ovvi(["window", "--print", "--json"])).json.url);
  await tab(stranger, "w1:t1").waitFor();
  expect(stranger.url()).not.toContain("code");
  await stranger.addInitScript("delete Uint8Array.fromBase64");
  await stranger.reload();
  await stranger.getByText("This browser is too old").waitFor();
});

test("a machine whose link is down says why, and comes back on Retry", async ({ home, page, heading }) => {
  const host = await viaHost(home);
  const locked = 'echo "Permission denied (publickey)." >&2; exit 255';
  const gate = home.program("gate", `if [ -e ~/locked ]; then ${locked}; fi; echo $$ > ~/link; exec "$@"`);
  await addHost(home, "box", { via: `${gate} ${host.via}` });
  const box = page.getByRole("region", { name: "box", exact: true });
  await box.getByRole("button", { name: "Desk" }).click();
  mkdirSync(home.at("locked"));
  process.kill(Number(home.read("link")));
  await heading("box is not connected").waitFor();
  await box.getByText("needs login").waitFor();
  expect(await page.locator(".stage").innerText()).toContain("Permission denied");
  rmSync(home.at("locked"), { recursive: true });
  await box.getByRole("button", { name: "Retry box" }).click();
  await heading("Nothing on the desk yet").waitFor();
  await home.ovvi(["machine", "remove", "box"]);
  await heading("That machine has been removed").waitFor();
});

test("it says when the listener has gone, and comes back by itself to the same tab", async (window) => {
  const { home, page, listener, shows, run, ovvi, choose } = window;
  await choose("w1:t2", "w1:p3");
  await ovvi(["float", "w1:p1"]);
  await pane(page, "w1:p1").locator(".xterm-view").click();
  await listener.stop();
  await page.getByRole("alert").getByText("ovvi serve --desk").waitFor();
  await home.serve();
  await run("w1:p3", "echo back-$((6*7))");
  await shows("w1:p3", "back-42");
  await until(() => page.evaluate(() => document.activeElement.matches('.floats[data-pane="w1:p1"] textarea')));
  await ovvi(["unfloat", "w1:p1"]);
  expect(await page.getByRole("alert").count()).toBe(0);
});

testWithTmux("in tmux, cards lie beside their pane, which gets the mouse", async (window) => {
  const { home, page, shows, chosenTab, ovvi } = window;
  await until(async () => (await ovvi(["shown"])).windows === 1, "the window");
  const tmux = await startTmux(home);
  const size = () => tmux.run("display-message", "-p", "#{pane_width}x#{pane_height}");
  const sizeAtStart = await size();
  const inPane = { env: tmux.inPane() };
  const open = (name) => ovvi(["open", home.write(name, "# Plan")], inPane);
  const first = await open("first.md");
  expect(first.shown).toBe(false);
  await page.locator(".notice", { hasText: "first.md" }).getByRole("button", { name: "Show" }).click();
  await pane(page, first.pane).waitFor();
  expect([await chosenTab(), await page.locator('[data-tab^="desk"]').count()]).toEqual(["@0", 0]);
  const [terminal, card] = [await pane(page, "%0").boundingBox(), await pane(page, first.pane).boundingBox()];
  expect(card.x).toBeCloseTo(terminal.x + terminal.width, 0);
  expect((await open("second.md")).shown).toBe(true);

  const typed = () => home.read("mouse");
  const tty = await tmux.run("display-message", "-p", "#{pane_tty}");
  await tmux.run("send-keys", "stty raw -echo; clear; echo ready-$((6*7)); cat > ~/mouse", "Enter");
  await shows("%0", "ready-42");
  async function drag(from, to) {
    const { x, y, width, height } = await pane(page, "%0").locator(".xterm-screen").boundingBox();
    const over = (column) => page.mouse.move(x + ((column - 0.5) * width) / 80, y + height / 48);
    await over(from);
    await page.mouse.down();
    await over(to);
    await page.mouse.up();
  }
  await drag(2, 6);
  writeFileSync(tty, "\x1b[?1002h\x1b[?1006h asked");
  await shows("%0", "asked");
  await drag(3, 7);
  await page.mouse.wheel(0, 100);
  await until(() => typed().includes("65;"));
  await page.keyboard.down("Shift");
  await drag(1, 6);
  await page.keyboard.up("Shift");
  await pane(page, "%0").locator(".xterm-selection > div").first().waitFor({ state: "attached" });
  writeFileSync(tty, "\x1b[?1006l plain");
  await shows("%0", "plain");
  await drag(9, 10);
  await until(() => typed().endsWith("#*!"));
  expect(typed().split("\x1b[")).toEqual(["", "<0;3;1M", "<32;7;1M", "<0;7;1m", "<65;7;1M", "M )!", "M@*!", "M#*!"]);
  expect(await size()).toBe(sizeAtStart);
  await tmux.run("select-pane", "-d");
  await page.keyboard.press("a");
  await page.getByText("A key did not arrive.").waitFor();
});

testWithChromium("the page tells a frozen listener from one that has gone", async () => {
  await using home = new Home();
  const listener = await home.serve();
  const page = await browser.window(home);
  process.kill(listener.pid, "SIGSTOP");
  await page.getByText("The listener is not answering").waitFor();
  await listener.stop("SIGKILL");
  await page.getByText("The listener cannot be reached").waitFor();
});
