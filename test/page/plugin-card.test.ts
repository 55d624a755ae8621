import { afterAll, beforeAll, expect } from "bun:test";
import type { Page } from "playwright-core";
import { manifestOf, writeFiles } from "../plugins/packages.ts";
import { appearsInFrame, Chromium, hasChromium, pane, setHidden, testWithChromium } from "../support/browser.ts";
import { Home } from "../support/home.ts";
import { PairedWindow } from "../support/paired-window.ts";
import type { Running } from "../support/process.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

/** Hands the API to the test. */
const PROBE = `export default (ovvi) => {
  Object.assign(window, { ovvi, heard: [], codeOf: (call) => call.then(() => "none", (error) => error.code) });
  document.body.innerHTML = "<p>first</p><input>";
  ovvi.card.ready();
};`;

const home = new Home();
afterAll(() => home[Symbol.asyncDispose]());
const browser = Chromium.forFile();
const test = testWithChromium;
let page: Page;
let host: Home & { via: string };
let listener: Running;

function write(id, source) {
  writeFiles(home, `.config/ovvi/plugins/${id}`, {
    "package.json": manifestOf(id, { name: id, entry: "dist/main.js" }),
    "dist/main.js": source,
    "dist/main.css": "p { margin-left: 7px }",
  });
}

async function open(words, from = home, launch = {}) {
  const { json } = await from.ovvi(["open", ...words, "--json"], launch);
  const id = json.pane;
  const box = pane(page, id);
  const frame = async () => (await box.locator("iframe").elementHandle()).contentFrame();
  const run = async (script) => (await frame()).evaluate(script);
  return {
    id,
    box,
    run,
    shows: (text) => appearsInFrame(box.frameLocator("iframe").getByText(text)),
    trust: () => box.getByRole("button", { name: "Trust" }).click(),
    told: async () => (await from.ovvi(["card", id, "--json"], launch)).json,
    async [Symbol.asyncDispose]() {
      // A button that slides under a resting pointer takes no click at first.
      await page.mouse.move(0, 0);
      await box.getByRole("button", { name: "Close", exact: true }).click();
      await box.waitFor({ state: "detached" });
    },
  };
}

async function probe(arg, from, launch) {
  const card = await open(["probe", arg], from, launch);
  await card.shows("first");
  return card;
}

beforeAll(async () => {
  if (!hasChromium) return;
  host = await viaHost(home);
  write("probe", PROBE);
  listener = await home.serve();
  const viewer = await PairedWindow.open(home);
  await viewer.api.plugins.trust({ folder: home.at(".config/ovvi/plugins/probe") });
  await viewer.close();
  page = await browser.window(home, { permissions: ["clipboard-read", "clipboard-write"] });
});

test("a folder put there by hand runs only after a click on Trust", async () => {
  write("stranger", PROBE);
  await using card = await open(["stranger", "new"]);
  await card.box.getByRole("button", { name: "Trust" }).press("Enter");
  await until(async () => (await card.told()).error === "the plugin stranger is not trusted yet");
  expect((await home.ovvi(["plugins", "reload", "stranger"])).stderr).toContain("not trusted");
  await card.trust();
  await card.shows("first");
  await card.box.locator('[aria-busy="false"]').waitFor();
  expect(await card.run(`getComputedStyle(document.querySelector("p")).marginLeft`)).toBe("7px");
  await until(async () => !(await card.told()).error);
});

async function actsOn(machine, card) {
  machine.write("a.txt", "héllo\r\n");
  machine.write("binary", new Uint8Array([255, 0, 1]));
  machine.write("big", new Uint8Array(16 * 2 ** 20 + 1));
  const hash = Bun.SHA256.hash("héllo\r\n", "hex");
  expect(await card.run("ovvi.card.cwd")).toBe(machine.path);
  expect(await card.run(`ovvi.files.read("a.txt")`)).toEqual({ text: "héllo\r\n", hash, writable: true });
  expect(await card.run(`ovvi.files.readBytes("binary").then(({ bytes }) => [...bytes])`)).toEqual([255, 0, 1]);
  expect(await card.run(`ovvi.files.list(".")`)).toContainEqual({ name: "a.txt", folder: false, ignored: false });
  expect(await card.run(`ovvi.files.write("a.txt", "new", { over: "${hash}" })`)).toEqual({
    hash: Bun.SHA256.hash("new", "hex"),
  });
  await card.run(`ovvi.files.write("b.txt", new Uint8Array([104, 105]), { over: null })`);
  expect([machine.read("a.txt"), machine.read("b.txt")]).toEqual(["new", "hi"]);

  expect(await card.run(`ovvi.run(["sh", "-c", "cat; pwd >&2; exit 3"], { stdin: "é$x", cwd: ".cache" })`)).toEqual({
    code: 3,
    stdout: "é$x",
    stderr: `${machine.at(".cache")}\n`,
    truncated: false,
  });
  const flood = await card.run(`ovvi.run(["yes"]).then((ran) => [ran.code, ran.truncated, ran.stdout.length])`);
  expect(flood).toEqual([null, true, 4 * 2 ** 20]);

  const failures = {
    'files.read("absent")': "notFound",
    'files.list("absent")': "notFound",
    'run(["no-such-program"])': "notFound",
    'files.read("binary")': "notText",
    'files.read("big")': "tooLarge",
    'files.write("c", new Uint8Array(2 ** 24 + 1))': "tooLarge",
    'state.set("x".repeat(2 ** 18))': "tooLarge",
    'files.write("a.txt", "", { over: null })': "changed",
    'run(["sleep", "20"], { timeout: 50 })': "timeout",
    'files.read(".")': "failed",
    "files.read(7)": "failed",
    "files.read(() => {})": "failed",
    "state.set(1n)": "failed",
    "run([])": "failed",
  };
  const calls = Object.keys(failures).map((call) => `codeOf(ovvi.${call})`);
  expect(await card.run(`Promise.all([${calls}])`)).toEqual(Object.values(failures));

  await card.run(`void ovvi.files.watch("a.txt", () => heard.push("changed"))`);
  await until(() => machine.write("a.txt", crypto.randomUUID()) && card.run(`heard.includes("changed")`));
}

test("files and programs are those of the listener's computer, for a card there", async () => {
  await using card = await probe("local");
  await actsOn(home, card);
});

test("a card hears of its place, theme, view and saves, and keeps its state", async () => {
  await using card = await probe("one");
  expect(await card.run("ovvi.state.get()")).toBeNull();
  await card.run(`ovvi.state.set({ n: 1 })`);
  const id = await card.run("ovvi.card.id");
  // Nothing listens for its place yet, so it is loaded afresh.
  await card.run(`window.old = true; void ovvi.card.go("two")`);
  await until(() => card.run(`!window.old && ovvi.card.arg === "two"`));
  expect(await card.run("Promise.all([ovvi.card.id, ovvi.state.get()])")).toEqual([id, { n: 1 }]);

  await card.run(`for (const name of ["place", "theme", "visible", "save"]) ovvi.on(name, (value) => heard.push(name + " " + value));
    ovvi.on("place", () => heard.push("stopped"))();
    ovvi.files.watch("stopped", () => heard.push("stopped"))();
    ovvi.files.watch("quiet", () => heard.push("back"));
    ovvi.card.go("three")`);
  const hears = (what) => until(async () => (await card.run("heard")).includes(what), what);
  await hears("place three");
  await card.box.getByRole("button", { name: "Back" }).click();
  await hears("place two");
  await page.emulateMedia({ colorScheme: "dark" });
  await hears("theme dark");
  expect(await card.run("[ovvi.theme, getComputedStyle(document.body).color]")).toEqual(["dark", "rgb(228, 229, 233)"]);
  await page.emulateMedia({ colorScheme: "light" });
  await setHidden(page, true);
  await hears("visible false");
  expect(await card.run("ovvi.card.visible")).toBe(false);
  await setHidden(page, false);
  await hears("back");
  await card.box.locator(".guarded").hover();
  await card.box.frameLocator("iframe").locator("input").click();
  await page.keyboard.press("Control+s");
  await hears("save undefined");
  expect(await card.run("heard")).not.toContain("stopped");
  await page.keyboard.press("F6");
  await until(() => page.evaluate(() => document.activeElement.matches("[data-region]")), "F6 to leave the frame");
  await card.box.locator(".guarded").hover();
  await card.box.frameLocator("iframe").locator("input").click();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").press("Escape");

  await card.run(`ovvi.files.watch("mended", () => {}); void ovvi.files.read("mended")`);
  await card.box.locator(".banner").waitFor();
  home.write("mended", "");
  await card.box.locator(".banner").waitFor({ state: "detached" });

  await card.run(`ovvi.toast("<b>done"); ovvi.clipboard.write("copied")`);
  await page.getByText("<b>done").waitFor();
  expect(await page.evaluate("navigator.clipboard.readText()")).toBe("copied");

  home.write("opened.txt", "opened text");
  await card.run(`void ovvi.open("opened.txt", { plugin: "explorer", how: "replace" })`);
  await card.box.getByText("opened text").waitFor();
});

test("a new build reloads open cards, and neither a failed one nor unsaved edits do", async () => {
  write("built", PROBE);
  await using card = await open(["built", "x"]);
  await card.trust();
  await card.shows("first");
  write("built", PROBE.replace("first", "second"));
  await card.run("ovvi.card.setDirty(true)");
  await until(async () => (await card.told()).dirty);
  expect((await home.ovvi(["plugins", "reload", "built"])).stderr).toContain("unsaved edits");
  expect(await card.run(`codeOf(ovvi.card.go("y"))`)).toBe("failed");
  expect(await card.run(`ovvi.on("place", () => {}); ovvi.card.setDirty(false); codeOf(ovvi.card.go("y"))`)).toBe(
    "none",
  );
  expect((await home.ovvi(["plugins", "reload", "built"])).code).toBe(0);
  await card.shows("second");

  await card.run("window.old = true");
  home.write(".config/ovvi/plugins/built/src/index.ts", "export default (");
  expect((await home.ovvi(["plugins", "reload", "built"])).stderr).toContain("did not build");
  expect(await card.run("ovvi.state.get().then(() => window.old)")).toBe(true);
});

test("a page's errors go to its log and its card, and harm no other", async () => {
  await using other = await probe("other");
  write("faulty", "export default (");
  home.write(".config/ovvi/plugins/faulty/src/index.ts", "export default (");
  await using card = await open(["faulty"]);
  await card.trust();
  await card.box.getByText("has no build").waitFor();
  await home.run(["rm", "-r", ".config/ovvi/plugins/faulty/src"]);
  const { log } = (await home.ovvi(["plugins", "--json"])).json.find(({ id }) => id === "faulty");
  for (const [source, cause] of [
    ['import "./absent.js"', "Failed to fetch"],
    ["export const a = 1", "no default export"],
    ['export default () => { setTimeout(() => { throw new Error("thrown") }) }', "thrown"],
    ['export default ({ files }) => { files.read("nowhere") }', "nowhere does not exist"],
  ]) {
    write("faulty", source);
    await home.ovvi(["plugins", "reload", "faulty"]);
    await until(async () => (await card.told()).error.includes(cause), cause);
    await until(async () => (await Bun.file(log).text()).includes(cause), cause);
  }
  expect(await Bun.file(log).text()).not.toContain("/grant/");
  expect((await other.told()).error).toBeUndefined();
  expect(await other.run("ovvi.state.get()")).toBeNull();
});

test("a page has no origin, network or other card's bridge, and loses its own when it leaves", async () => {
  let requests = 0;
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(String(++requests)) });
  await using other = await probe("kept");
  await using card = await probe("nosy");
  await other.run(`ovvi.state.set("mine")`);
  expect(await card.run("Promise.all([origin, ovvi.state.get()])")).toEqual(["null", null]);
  expect(await card.run(`fetch("${server.url}", { mode: "no-cors" }).catch(() => "refused")`)).toBe("refused");
  expect(requests).toBe(0);
  expect(await card.run(`fetch("..%2F..%2F..%2Fprobe.log").then(({ ok }) => ok, () => false)`)).toBe(false);
  expect((await fetch(await card.run("location.href"))).headers.get("Content-Security-Policy")).toStartWith("sandbox ");

  await card.run(`{
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => heard.push("bridged");
    parent.postMessage("", "*", [port2]);
    port1.postMessage({ say: "call", id: 1, request: { ask: "keep", json: "1" } });
  }`);
  // A listener that is held still leaves every call open.
  listener.child.kill("SIGSTOP");
  const refused = card.run("Promise.race(Array.from({ length: 257 }, () => ovvi.state.get())).catch(String)");
  expect(await refused.finally(() => listener.child.kill("SIGCONT"))).toContain("at most 256 calls");
  await until(() => card.run("ovvi.state.get().then(() => true)"));
  await card.run(`for (let n = 0; n < 65; n++) ovvi.files.watch("a" + n, () => {})`);
  await card.box.getByText("at most 64 watches").waitFor();
  expect(await card.run("Promise.all([heard, ovvi.state.get()])")).toEqual([[], null]);
  expect(await other.run("ovvi.state.get()")).toBe("mine");

  await other.box.focus();
  await page.keyboard.press("a");
  await card.run(`document.querySelector("input").focus()`);
  await until(() => page.evaluate(`document.activeElement.dataset.pane === "${other.id}"`));

  await card.run(`location.href = "main.css"`);
  await card.box.getByRole("button", { name: "Load it again" }).click();
  await card.shows("first");
});

test("files and programs are those of a remote machine, for a card there", async () => {
  const launch = (await host.herdr()).inPane();
  expect((await home.ovvi(["machine", "add", "far", "--via", host.via])).code).toBe(0);
  await until(async () => (await host.ovvi(["card", "w1:p1"], launch)).code === 0, "the machine's session");
  const card = await open(["probe", "far"], host, launch);
  await page.locator(".terminals details", { hasText: "far" }).locator("[data-tab]").first().click();
  await card.shows("first");
  expect(await card.run("ovvi.card.machine")).toBe("far");
  await actsOn(host, card);

  await card.run(
    `ovvi.card.setDirty(true); window.cut = codeOf(ovvi.run(["sh", "-c", "echo > running; sleep 20"])); 0`,
  );
  await until(() => host.read("running"));
  const frame = await (await card.box.locator("iframe").elementHandle()).contentFrame();
  await home.ovvi(["machine", "remove", "far"]);
  expect(await frame.evaluate("cut")).toBe("closed");
  await page.locator(".sidebar").getByRole("button", { name: "Home" }).click();
});
