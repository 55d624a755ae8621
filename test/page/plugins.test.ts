import { afterEach, beforeEach, expect } from "bun:test";
import type { Page } from "playwright-core";
import { manifestOf, writeFiles } from "../plugins/packages.ts";
import { Chromium, chooseInMenu, hasChromium, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { Repository } from "../support/repository.ts";

const browser = Chromium.forFile();
let home: Home;
let page: Page;
let repository: Repository;
let folder: string;

const manifest = (id: string, name: string, version = "1.0.0") =>
  manifestOf(id, { name, icon: "no.such.icon" }, { version, description: "Shows <b>things</b>" });
const files = (id: string, name: string) => ({ "package.json": manifest(id, name), "dist/index.js": "export {};" });
const install = (source: string, launch = {}) => home.ovvi(["plugins", "install", source, "--json"], launch);
const listed = async () => (await home.ovvi(["plugins", "--json"])).json.map(({ id }: { id: string }) => id);
const button = (name: string) => page.getByRole("button", { name, exact: true });
const row = (name: string) => page.getByRole("listitem", { name, exact: true });

async function press(name: string, label: string) {
  // A button that appears under a resting pointer takes no click at first.
  await page.mouse.move(0, 0);
  await row(name).getByRole("button", { name: label, exact: true }).click();
}

beforeEach(async () => {
  home = new Home();
  if (!hasChromium) return;
  await home.serve();
  page = await browser.window(home);
  repository = new Repository(home);
  repository.commit(files("clock", "Clock"));
  folder = home.at(".config/ovvi/plugins");
});
afterEach(() => home[Symbol.asyncDispose]());

testWithChromium("the confirmation names who asks, and no key or hasty click agrees to it", async () => {
  const herdr = await home.herdr();
  await herdr.call("pane.report_agent", { pane_id: "w1:p1", source: "test", agent: "claude", state: "working" });
  await page
    .getByRole("navigation")
    .getByText(/^claude in /)
    .first()
    .waitFor();
  await page.evaluate(`new MutationObserver((_, observer) => {
    const agree = document.querySelector(".click-request .primary");
    if (agree) observer.disconnect();
    agree?.dispatchEvent(new MouseEvent("click", { detail: 1 }));
  }).observe(document.body, { childList: true, subtree: true })`);
  const asked = install(`git:${repository.root}`, herdr.inPane());
  const words = await page.locator(".click-request").innerText();
  expect(words).toContain("Install Clock 1.0.0?");
  expect(words).toContain(`git:${home.at("repo")}`);
  expect(words).toMatch(
    /Asked by claude in ovvi-\w+ · claude on This \w+ · workspace ~ in (\/private)?\/tmp\/ovvi-\w+\n/,
  );
  expect(await page.locator(".click-request:focus-within").count()).toBe(0);

  await button("Install").click({ trial: true });
  for (const key of ["Enter", "Space"]) await button("Install").press(key);
  await page.evaluate(`{
    document.querySelector(".corner").style.paddingBottom = "80px";
    document.querySelector(".click-request .primary").dispatchEvent(new MouseEvent("click", { detail: 1 }));
    document.querySelector(".corner").style.paddingBottom = "";
  }`);
  await button("Cancel").click();
  expect(JSON.stringify(await asked)).toContain("declined");
  expect(await listed()).not.toContain("clock");
});

/** Opens the page by keyboard, and installs Clock by a click. Notes and a broken plugin are put there by hand. */
async function installAll() {
  await chooseInMenu(page, "Plugins");
  const asked = install(`git:${repository.root}`);
  writeFiles(home, ".config/ovvi/plugins/notes", files("notes", "<i>Notes</i>"));
  home.write(".config/ovvi/plugins/torn/package.json", "{}");
  await button("Install").click();
  expect((await asked).code).toBe(0);
}

testWithChromium("the page lists every kind, Trust takes a click, and Reload shows why it failed", async () => {
  await installAll();
  expect(await row("Clock").innerText()).toMatch(/1\.0\.0\s+trusted\s+Shows <b>things<\/b>\s+clock · git:/);
  expect(await row("<i>Notes</i>").innerText()).toContain("not trusted");
  expect(await row("torn").innerText()).toMatch(/broken.*version is missing/s);
  expect(await page.getByText("built in", { exact: true }).count()).toBe(3);

  const notes = row("<i>Notes</i>");
  await button("Trust").click({ trial: true });
  await button("Trust").press("Enter");
  expect((await home.ovvi(["plugins", "reload", "notes"])).stderr).toContain("not trusted");
  await button("Trust").click();
  await press("<i>Notes</i>", "Reload");
  await notes.getByText("Reloaded").waitFor();
  expect(await notes.getByRole("button", { name: "Update…" }).count()).toBe(0);

  await Bun.file(`${folder}/notes/dist/index.js`).delete();
  await press("<i>Notes</i>", "Reload");
  expect(await notes.getByRole("alert").innerText()).toContain("notes did not build");
  await Bun.write(`${folder}/notes/dist/index.js`, "export {};");
  await home.ovvi(["plugins", "reload", "notes"]);
  await notes.getByRole("alert").waitFor({ state: "detached" });
});

testWithChromium(
  "Update fetches again, Remove asks first and spares the person's folder, and edits stop both",
  async () => {
    await installAll();
    repository.commit({ "package.json": manifest("clock", "Clock", "2.0.0") });
    await press("Clock", "Update…");
    await row("Clock").getByText("any file that you added or edited there is lost").waitFor();
    await press("Clock", "Update");
    await row("Clock").getByText("2.0.0").waitFor();
    expect(await Bun.file(`${folder}/clock/package.json`).json()).toMatchObject({ version: "2.0.0" });

    await using other = await PairedWindow.open(home);
    const { pane } = (await home.ovvi(["open", "clock", "--json"])).json;
    await other.see({ problems: [{ at: paneAt(pane, { session: "desk" }), dirty: true }] });
    for (const labels of [["Reload"], ["Update…", "Update"], ["Remove…", "Remove"]]) {
      for (const label of labels) await press("Clock", label);
      expect(await row("Clock").getByRole("alert").innerText()).toContain("has unsaved edits");
    }
    await other.see({ problems: [] });

    await press("Clock", "Remove…");
    expect(await row("Clock").getByRole("group").innerText()).toContain(`is deleted.\n\n${folder}/clock`);
    await page.keyboard.press("Enter");
    expect(await listed()).toContain("clock");
    for (const name of ["Clock", "torn"]) {
      await press(name, "Remove…");
      await press(name, "Remove");
      await row(name).waitFor({ state: "detached" });
    }
    expect(home.list(".config/ovvi/plugins")).toEqual(["notes"]);

    const asked = install(repository.root);
    await button("Install").click();
    await asked;
    await press("Clock", "Remove…");
    expect(await row("Clock").getByRole("group").innerText()).toContain(`stays.\n\n${home.at("repo")}`);
    await press("Clock", "Remove");
    await row("Clock").waitFor({ state: "detached" });
    expect(home.list("repo")).toContain("package.json");
  },
);
