import { expect } from "bun:test";
import { asking } from "../e2e/open/asking.ts";
import { Chromium, chooseInMenu, pane, tab, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { testWithTabs } from "../support/tabs-window.ts";
import { until } from "../support/wait.ts";

const browser = Chromium.forFile();
const test = testWithTabs(browser);

test("the view has herdr's tabs and splits, and an agent moves neither it nor the keyboard", async (window) => {
  const { herdr, page, button, shows, chosenTab, streaming, ovvi, choose, takeControl } = window;
  await tab(page, "w1:t1").getByText("working").waitFor();
  expect(await tab(page, "w1:t2").innerText()).toMatch(/review\s+needs you/);
  await until(async () => (await page.title()) === "(1) ovvi");
  expect(await page.locator(".sidebar, .bar, .pane header").allInnerTexts()).not.toContainEqual(
    expect.stringMatching(/Desk|w1:p/),
  );

  await choose("w1:t1", "w1:p1");
  async function share() {
    const [left, right] = [await pane(page, "w1:p1").boundingBox(), await pane(page, "w1:p2").boundingBox()];
    expect(right.x).toBeCloseTo(left.x + left.width, 0);
    return left.width / (left.width + right.width);
  }
  expect(await share()).toBeCloseTo(0.7, 1);
  await ovvi(["balance"]);
  await until(async () => Math.abs((await share()) - 0.5) < 0.02);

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

testWithChromium("a file opened ten times while the person types moves neither keyboard nor scroll", async () => {
  await using home = new Home();
  home.write("plan.md", Array.from({ length: 60 }, (_, n) => `## Step ${n}\n\nWords.\n\n`).join(""));
  const [herdr] = await Promise.all([home.herdr(), home.serve()]);
  const { open } = asking(home, herdr.inPane());
  const [page, card] = await Promise.all([browser.window(home), open("plan.md")]);
  const reading = pane(page, card.pane).getByRole("heading", { name: "Step 30" });
  await reading.evaluate((heading) => heading.scrollIntoView());
  await reading.hover();
  await pane(page, "w1:p1").locator(".xterm-view").click();
  await page.locator('[data-control="true"]').waitFor();
  const place = await reading.boundingBox();

  await page.keyboard.type("echo ");
  for (const digit of "0123456789") {
    expect((await open("plan.md")).pane).toBe(card.pane);
    await page.keyboard.type(digit);
  }
  await page.keyboard.type(" > typed\n");
  expect(await until(() => home.read("typed"))).toBe("0123456789\n");
  expect(await reading.boundingBox()).toEqual(place);
  expect(await page.locator("[data-pane]").count()).toBe(2);
  expect((await herdr.call("session.snapshot")).snapshot.focused_pane_id).toBe("w1:p1");
});

test("floats move by drag and by keys, keep their order, never share a spot, and show the latest output", async (window) => {
  const { page, heading, rows, shows, run, ovvi, choose } = window;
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
  await heading(/^codex .* is floating/).waitFor();
  const front = ([x, y]) => document.elementFromPoint(x, y).closest(".pane").dataset.pane;
  expect(await page.evaluate(front, [start.x + 200, start.y + 200])).toBe("w1:p1");
  await float.getByLabel("Put back").click();
  await ovvi(["unfloat", "w1:p3"]);
  await page.locator(".floats").first().waitFor({ state: "detached" });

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
  await button("Projects").waitFor();
  for (const entry of [/^Inbox/, "Search"]) {
    await chooseInMenu(page, entry);
    await expectToFit();
    await page.keyboard.press("Escape");
  }
  await button("Projects").click();
  await expectToFit();
  await tab(page, "w1:t1").click();
  await page.getByRole("navigation", { name: "Panes of this tab" }).getByText("claude").click();
  await streaming("observe w1:p2");
  await ovvi(["float", "w1:p3"]);
  await page.locator(".floats").waitFor();
  await expectToFit();
  await button("Put back").click();
});
