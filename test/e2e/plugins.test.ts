import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { type Files, manifestOf, publish, withoutRuntimes, writeFiles } from "../plugins/packages.ts";
import { Home, OVVI } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { PairedWindow, paneAt } from "../support/paired-window.ts";
import { isAlive, type Running } from "../support/process.ts";
import { Repository } from "../support/repository.ts";
import { requestOf, Slot } from "../support/slot.ts";
import { viaHost } from "../support/ssh.ts";
import { until } from "../support/wait.ts";

const PLUGINS = ".config/ovvi/plugins";
const BUILDS = ".local/state/ovvi/plugins/builds";
const PAGE = "export default () => 'first';";
/** Each leaves `~/ran` behind. esbuild is among the packages whose scripts Bun runs by default. */
const HOOKS = Object.fromEntries(
  ["preinstall", "install", "postinstall", "prepare"].map((name) => [name, `echo ${name} >> "$HOME/ran"`]),
);
const DEPENDENT = { dependencies: { esbuild: "^1.0.0" }, trustedDependencies: ["esbuild"], scripts: HOOKS };
const IMPORTER = "import word from 'esbuild'; export default () => word;";

let home: Home;
let listener: Running;
let viewer: PairedWindow;

beforeEach(async () => {
  home = new Home();
  publish(home, {
    esbuild: {
      "package.json": JSON.stringify({ name: "esbuild", version: "1.0.0", scripts: HOOKS }),
      "index.js": "export default 'from the dependency';",
    },
    "@acme/packed": {
      "package.json": manifestOf("packed", {}, { ...DEPENDENT, name: "@acme/packed" }),
      "src/index.ts": IMPORTER,
    },
    unwanted: { "package.json": manifestOf("unwanted", {}, { scripts: { build: HOOKS.install } }) },
    faulty: { "package.json": manifestOf("faulty"), "src/index.ts": "export default (" },
  });
  listener = await home.serve(["--desk"], withoutRuntimes(home));
  viewer = await PairedWindow.open(home);
});
afterEach(() => home[Symbol.asyncDispose]());

const ask = async (...words: string[]) => (await home.ovvi([...words, "--json"])).json;
const listed = async (id: string) => (await ask("plugins")).find((entry) => entry.id === id);
const refusal = (code: string, text: string) => ({ error: { code, message: expect.stringContaining(text) } });
const byHand = (id: string, files: Files) => writeFiles(home, `${PLUGINS}/${id}`, files);
const staged = (where = home) => where.list(PLUGINS).filter((name) => name.startsWith("."));

/** The entry that cards load. */
function shelved(folder: string) {
  return home.read(`${BUILDS}/${Bun.SHA256.hash(folder, "hex").slice(0, 16)}/current`);
}

async function install(source: string, agreed = true) {
  const answer = ask("plugins", "install", source);
  await Promise.race([until(() => viewer.world.pending[0]).catch(() => {}), answer]);
  if (viewer.world.pending.length > 0) await viewer.click(agreed);
  return answer;
}

async function made(id: string, files: Files) {
  await ask("plugins", "new", id);
  return byHand(id, files);
}

describe("plugins new and reload, with neither node nor bun", () => {
  test("make a built plugin, and build it again after an edit", async () => {
    const { id, folder, log } = await ask("plugins", "new", "Café Notes");
    expect([id, folder]).toEqual(["cafe-notes", home.at(`${PLUGINS}/cafe-notes`)]);
    expect(shelved(folder)).toContain("card.ready()");
    expect(await listed(id)).toMatchObject({ name: "Café Notes", version: "0.1.0", source: folder, log });
    byHand(id, { "src/index.ts": "export default (): string => 'edited';" });
    expect(await ask("plugins", "reload", id)).toEqual({ id, built: true, ms: expect.any(Number), cards: 0 });
    expect(shelved(folder)).toContain("edited");
    expect(await ask("plugins", "reload")).toMatchObject({ plugins: [{ id, built: true }] });
  });

  test("a name that is taken, or that makes no id, is refused", async () => {
    await ask("plugins", "new", "Café Notes");
    for (const name of ["Cafe notes", "git", "", "漢字"])
      expect(await ask("plugins", "new", name)).toMatchObject(refusal("failed", "name"));
  });

  test("a package's own script can call node and bun", async () => {
    const folder = await made("scripted", {
      "package.json": manifestOf("scripted", {}, { scripts: { build: "node make.cjs && sh make.sh" } }),
      "make.cjs": "require('fs').writeFileSync('made.js', 'export default ' + JSON.stringify('by ' + typeof Bun))",
      "make.sh": "node make.cjs && bun build made.js --outfile dist/index.js",
    });
    expect(await ask("plugins", "reload", "scripted")).toMatchObject({ built: true });
    expect(shelved(folder)).toContain("by object");
  });

  test("a new dependency is installed, and a broken manifest is told", async () => {
    const manifest = manifestOf("growing", {}, DEPENDENT);
    const folder = await made("growing", { "package.json": "{", "src/index.ts": IMPORTER });
    for (const id of [[], ["renamed"]])
      expect(await ask("plugins", "reload", ...id)).toMatchObject(refusal("plugin_not_found", `${folder} cannot load`));
    byHand("growing", { "package.json": manifest });
    expect(await ask("plugins", "reload", "growing")).toMatchObject({ built: true });
    expect([shelved(folder), home.read("ran")]).toEqual([expect.stringContaining("from the dependency"), ""]);
  });

  test("bundling runs no macro and no preload", async () => {
    await made("macro", {
      "bunfig.toml": 'preload = ["./src/mark.ts"]',
      "src/mark.ts": `require("fs").writeFileSync("${home.at("marked")}", ""); export const mark = () => 1;`,
      "src/index.ts": "import { mark } from './mark.ts' with { type: 'macro' }; export default mark();",
    });
    expect(await ask("plugins", "reload", "macro")).toMatchObject(refusal("build_failed", "acros are disabled"));
    expect(existsSync(home.at("marked"))).toBe(false);
  });

  test("a failed build tells its last 20 lines, and the last good one stays", async () => {
    const folder = await made("failing", { "src/index.ts": "export default (;" });
    const good = shelved(folder);
    expect(await ask("plugins", "reload", "failing")).toMatchObject(refusal("build_failed", "src/index.ts:1"));
    byHand("failing", {
      "package.json": manifestOf("failing", {}, { scripts: { build: "sh fail.sh" } }),
      "fail.sh": 'echo half > dist/index.js; n=0; while [ $n -lt 50 ]; do n=$((n+1)); echo "line $n" >&2; done; exit 1',
    });
    const lines = (await ask("plugins", "reload", "failing")).error.message.split("\n").slice(1);
    expect(lines).toHaveLength(20);
    expect(lines).toContain("line 50");
    expect(shelved(folder)).toBe(good);
    expect(readFileSync((await listed("failing")).log, "utf8")).toContain("line 50");
  });

  test("an entry outside its folder is neither written nor loaded", async () => {
    const folder = await made("leaving", {});
    const good = shelved(folder);
    home.write("outside/index.js", "private");
    rmSync(`${folder}/dist`, { recursive: true });
    symlinkSync(home.at("outside"), `${folder}/dist`);
    expect(await ask("plugins", "reload", "leaving")).toMatchObject(refusal("build_failed", "leads out"));
    rmSync(`${folder}/src`, { recursive: true });
    expect(await ask("plugins", "reload", "leaving")).toMatchObject(refusal("build_failed", "leads out"));
    byHand("leaving", { "package.json": manifestOf("leaving", { entry: "../index.js" }) });
    expect(await ask("plugins", "reload", "leaving")).toMatchObject(refusal("plugin_not_found", "ovvi.entry"));
    expect([home.read("outside/index.js"), shelved(folder)]).toEqual(["private", good]);
  });

  test("a built-in, unknown or untrusted kind is not reloaded", async () => {
    byHand("stranger", { "package.json": manifestOf("stranger", {}, { scripts: { build: HOOKS.install } }) });
    expect(await ask("plugins", "reload", "git")).toMatchObject(refusal("bad_argument", "built in"));
    expect(await ask("plugins", "reload", "absent")).toMatchObject(refusal("plugin_not_found", "absent"));
    expect(await ask("plugins", "reload", "stranger")).toMatchObject(refusal("failed", "not trusted"));
    expect(home.read("ran")).toBe("");
  });

  test("a card with unsaved edits holds a reload back", async () => {
    await made("editor", {});
    const { pane } = await ask("open", "editor");
    await until(async () => (await ask("plugins", "reload", "editor")).cards === 1);
    await viewer.see({ problems: [{ at: paneAt(pane, { session: "desk" }), dirty: true }] });
    expect(await ask("plugins", "reload", "editor")).toMatchObject(refusal("dirty", pane));
  });
});

describe("plugins install", () => {
  test("uses a folder in place, and builds it only after the click", async () => {
    const folder = writeFiles(home, "mine", {
      "package.json": manifestOf("mine", { entry: "page.js" }, { scripts: { build: "cat source > page.js" } }),
      source: PAGE,
      "page.js": "stale",
    });
    const answer = home.ovvi(["plugins", "install", "mine", "--json"], (await home.herdr()).inPane());
    await until(() => viewer.world.pending[0]);
    expect(home.read("mine/page.js")).toBe("stale");
    const prompt = await viewer.click(true);
    expect(prompt).toMatchObject({ payload: { title: "Install The mine 1.0.0?" }, pane: "w1:p1" });
    expect(prompt.payload.detail).toContain(folder);
    expect((await answer).json).toMatchObject({ id: "mine", source: folder });
    expect(shelved(folder)).toBe(PAGE);
    expect(await install("./mine/")).toMatchObject(refusal("bad_argument", "installed already"));
    writeFiles(home, "twin", { "package.json": manifestOf("mine") });
    expect(await install("twin")).toMatchObject(refusal("bad_argument", "installed already"));
  });

  testWith("git")("takes a git repository at a branch, a tag, a commit or its head", async () => {
    const repository = new Repository(home);
    const commit = (id: string) =>
      repository.commit({ "package.json": manifestOf(id, {}, { scripts: HOOKS }), "dist/index.js": PAGE });
    const refs = { commit: commit("at-commit"), tag: "v1", branch: "feature/one", head: "" };
    repository.git("tag", refs.tag, commit("at-tag"));
    repository.git("branch", refs.branch, commit("at-branch"));
    commit("at-head");
    for (const [name, ref] of Object.entries(refs)) {
      const ending = ref && `@${ref}`;
      const source = `git:${home.at("repo")}${ending}`;
      expect(await install(`git:repo${ending}`)).toMatchObject({ id: `at-${name}`, source });
      expect(home.list(`${PLUGINS}/at-${name}`)).toEqual(["dist", "package.json"]);
    }
    expect(await install("git:repo@absent")).toMatchObject(refusal("failed", "absent"));
    expect([home.read("ran"), staged()]).toEqual(["", []]);
  });

  testWith("git")("builds a repository's source, and not the entry that was committed with it", async () => {
    const repository = new Repository(home, "stale");
    const saying = (word: string) => `export default () => "${word}";`;
    repository.commit({ "package.json": manifestOf("stale"), "src/index.ts": saying("one"), "dist/index.js": PAGE });
    await install("git:stale");
    const folder = home.at(`${PLUGINS}/stale`);
    expect(shelved(folder)).toContain("one");
    repository.commit({ "src/index.ts": saying("two") });
    await viewer.api.plugins.update({ folder });
    expect(shelved(folder)).toContain("two");
  });

  testWith("git")("of the template into git leaves its build out", async () => {
    const { folder } = await ask("plugins", "new", "tracked");
    const { stdout } = await home.run(["sh", "-c", "git init -q && git add . && git ls-files"], { cwd: folder });
    expect([existsSync(`${folder}/dist/index.js`), stdout.includes("src/"), stdout.includes("dist/")]).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("takes an npm package with its dependency, and runs no install script", async () => {
    expect(await install("npm:@acme/packed@^1")).toMatchObject({ id: "packed", source: "npm:@acme/packed@^1" });
    expect(shelved(home.at(`${PLUGINS}/packed`))).toContain("from the dependency");
    expect([home.read("ran"), staged(), home.list(".bun")]).toEqual(["", [], []]);
    expect(await install("npm:@acme/packed")).toMatchObject(refusal("bad_argument", "installed already"));
  });

  test.each([
    ["npm:unwanted", false, "declined", "declined"],
    ["npm:faulty", true, "build_failed", "src/index.ts"],
    ["npm:absent", true, "failed", "404"],
    ["npm:esbuild", true, "bad_argument", "ovvi is missing"],
    ["npm:--global", true, "bad_argument", "not a source"],
  ])("of %s, agreed to: %p, is %s and leaves nothing", async (source, agreed, code, text) => {
    expect(await install(source, agreed)).toMatchObject(refusal(code, text));
    expect([home.list(PLUGINS), home.list(BUILDS), home.read("ran")]).toEqual([[], [], ""]);
  });

  test("goes on after the client's timeout", async () => {
    writeFiles(home, "late", { "package.json": manifestOf("late"), "dist/index.js": PAGE });
    expect(await ask("--timeout", "1", "plugins", "install", "late")).toMatchObject(refusal("timeout", ""));
    await viewer.click(true);
    expect(await until(() => listed("late"))).toMatchObject({ source: home.at("late") });
  });

  test("that fails after its caller has gone tells the person", async () => {
    writeFiles(home, "doomed", { "package.json": manifestOf("doomed"), "src/index.ts": "export default (" });
    expect(await ask("--timeout", "1", "plugins", "install", "doomed")).toMatchObject(refusal("timeout", ""));
    await viewer.click(true);
    await until(async () => /doomed was not installed.*did not build/s.test((await home.ovvi(["inbox"])).stdout));
  });

  test("that is killed leaves no process, and nothing after the next start", async () => {
    await using other = new Home();
    const scripts = { build: "sh -c 'echo $$ > \"$HOME/building\"; exec sleep 600'" };
    publish(other, { slow: { "package.json": manifestOf("slow", {}, { scripts }) } });
    const listener = await other.serve();
    const { json } = await other.ovvi(["plugins", "install", "npm:slow", "--json"]);
    expect(json).toMatchObject(refusal("failed", "no window is open"));
    const confined = await new Slot(other, "sandbox").post(requestOf("plugins", "new", "boxed")).answer();
    expect(JSON.stringify(confined)).toContain("no window is open");

    const window = await PairedWindow.open(other);
    other.spawn([OVVI, "plugins", "install", "npm:slow"]);
    await window.click(true);
    const pid = Number(await until(() => other.read("building")));
    expect((await other.ovvi(["plugins", "new", "meanwhile"])).code).toBe(0);
    await listener.stop("SIGKILL");
    await until(() => !isAlive(pid));
    await other.serve();
    expect(other.list(PLUGINS)).toEqual(["meanwhile"]);
  });
});

describe("who may change plugins", () => {
  const confined = (...words: string[]) => new Slot(home, "sandbox").post(requestOf("plugins", ...words)).answer();

  test("a sandboxed request starts nothing without the click", async () => {
    await ask("plugins", "new", "mine");
    for (const words of [
      ["new", "boxed"],
      ["reload", "mine"],
      ["install", "npm:unwanted"],
    ]) {
      const answer = confined(...words);
      expect((await viewer.click(false)).payload.title).toBe("Run this outside the sandbox?");
      expect(JSON.stringify(await answer)).toContain("declined");
    }
    expect(home.list(PLUGINS)).not.toContain("boxed");
    const answer = confined("new", "boxed");
    await viewer.click(true);
    expect((await answer).code).toBe(0);
    expect((await confined()).code).toBe(0);
  });

  test("another machine lists them, with no log, and changes none", async () => {
    const host = await viaHost(home);
    expect(await ask("machine", "add", "box", "--via", host.via)).not.toHaveProperty("error");
    const there = async (...words: string[]) => (await host.ovvi(["plugins", ...words, "--json"])).json;
    expect(await until(async () => (await there())[0])).not.toHaveProperty("log");
    for (const words of [["new", "far"], ["reload"], ["install", "npm:unwanted"]])
      expect(await there(...words)).toMatchObject(refusal("other_machine", "box"));
  });
});

describe("the list", () => {
  test("puts a name before a pattern, a pattern before explorer, and never an option first", async () => {
    const claims = {
      "a-option": { files: ["todo.txt"], folders: true, priority: "option" },
      "b-pattern": { files: ["*.TXT"], urls: ["https://example.org/*/pull/*"] },
      "c-pattern": { files: ["*.txt"] },
      "d-name": { files: ["Todo.txt"] },
    };
    for (const [id, opens] of Object.entries(claims)) byHand(id, { "package.json": manifestOf(id, { opens }) });
    for (const name of ["todo.txt", "other.txt"]) home.write(name, "");
    const openers = async (word: string) => (await ask("plugins", "--for", word)).map(({ id }) => id);
    expect(await openers("todo.txt")).toEqual(["d-name", "a-option", "b-pattern", "c-pattern", "explorer"]);
    expect(await openers("other.txt")).toEqual(["b-pattern", "c-pattern", "explorer"]);
    expect(await openers("https://example.org/a/b/pull/1")).toEqual(["b-pattern", "browser"]);
    expect((await openers(".")).slice(0, 2)).toEqual(["explorer", "a-option"]);
    expect(await ask("open", "todo.txt")).toMatchObject({ kind: "d-name" });
    expect(await ask("open", "d-name", "other.txt")).toMatchObject(refusal("bad_argument", "Todo.txt"));
  });

  test("has a broken plugin with its fault, and the others still", async () => {
    const source = byHand("future", { "package.json": manifestOf("future", { api: 2 }) });
    byHand("torn", { "package.json": "{" });
    symlinkSync("loop", home.at(`${PLUGINS}/loop`));
    expect(await listed("future")).toEqual({ id: "future", source, error: expect.stringContaining("ovvi.api") });
    expect((await listed("torn")).error).toContain("package.json");
    expect(await listed("explorer")).toMatchObject({ source: "app" });
    expect(await ask("open", "future")).toMatchObject(refusal("plugin_not_found", "update ovvi"));
  });

  test.each(["help plugins new", "plugins new --help"])("`%s` explains that command", async (line) => {
    expect((await home.ovvi(line.split(" "))).stdout).toStartWith("usage: ovvi plugins new <name>\n");
  });
});

test("plugins, their trust and their cards outlast a killed listener", async () => {
  byHand("stranger", { "package.json": manifestOf("stranger") });
  await ask("plugins", "new", "mine");
  const card = await ask("open", "mine");
  const before = await ask("plugins");
  await listener.stop("SIGKILL");

  await home.serve();
  expect(await ask("plugins")).toEqual(before);
  expect(await ask("card", card.pane)).toMatchObject({ kind: "mine" });
  expect(await ask("plugins", "reload", "mine")).toMatchObject({ built: true });
  expect((await ask("plugins", "reload", "stranger")).error.message).toContain("not trusted");
});
