import { beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readFileSync, statSync, truncateSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { MAX_FILE_BYTES } from "../../../src/cards/read-text.ts";
import { sweepInputs } from "../../../src/machine/local/sweep-inputs.ts";
import { SAVED_INPUT_LIFETIME_MS } from "../../../src/protocol/limits.ts";
import { OVVI } from "../../support/home.ts";
import { Laptop, sharedLaptop } from "../../support/laptop.ts";
import { testWith } from "../../support/needs.ts";
import { Repository } from "../../support/repository.ts";
import { asking } from "./asking.ts";

describe("what open takes", () => {
  const home = sharedLaptop();
  const { open, refusal, answer } = asking(home);
  // The refusals name this file and its card, `desk:1`.
  beforeAll(() => open(home.write("plan.md", "")));
  const ids = async (word: string) =>
    (await answer("plugins", "--for", word)).map(({ id, default: best }: never) => `${id}${best ? "!" : ""}`);

  test("a file answers with its absolute path and label, and with no window rings the desktop", async () => {
    await using home = new Laptop();
    await home.listen();
    const { open, answer } = asking(home);
    const arg = home.write("plan.md", "# Plan");
    const card = await open("./plan.md");
    const label = expect.stringMatching(new RegExp(`^ovvi:explorer#[a-z0-9]{6} ${arg}$`));
    expect(card).toEqual({ arg, kind: "explorer", label, pane: "desk:1", reused: false, shown: false });
    expect(home.read("notified")).toStartWith("Opened plan.md|");
    expect(await open("markdown", "plan.md")).toEqual({ ...card, reused: true });
    expect(await answer("card", "desk:1")).toMatchObject({ kind: "explorer", arg, title: "plan.md" });
  });

  test.each(["a b.md", "計画 é🙂.md", "a#b.md", "what?.md", "-x", "--tab", "a%20b", "$(x) 'y'"])(
    "the name %s opens",
    async (name) => {
      const arg = home.write(name, "");
      expect(await open("--", name)).toMatchObject({ arg, kind: "explorer" });
    },
  );

  test("a kind's id is the kind, and ./ makes it a file", async () => {
    const arg = home.write("explorer", "");
    expect((await open("explorer")).arg).toBe(`${home.path}/`);
    expect((await open("./explorer")).arg).toBe(arg);
  });

  test("an address goes to the browser, and an HTML file keeps its query and fragment", async () => {
    expect(await open("http://localhost:9/a?b#c")).toMatchObject({ kind: "browser", arg: "http://localhost:9/a?b#c" });
    expect((await open("localhost:9")).arg).toBe("http://localhost:9");
    const [page, odd] = ["a page.html", "a#?.html"].map((name) => pathToFileURL(home.write(name, "")).href);
    expect((await open("browser", "a page.html?q=1#top")).arg).toBe(`${page}?q=1#top`);
    expect(await open(`${page}?q=1#top`)).toMatchObject({ kind: "browser", reused: true });
    expect((await open("browser", "a#?.html")).arg).toBe(odd);
    expect((await open("a page.html")).kind).toBe("explorer");
  });

  testWith("git")("git gets the root and the full hash, and a folder is widened to its repository", async () => {
    const hash = new Repository(home, "my repo").commit({ "a.txt": "" });
    home.write("my repo/sub/b", "");
    const root = home.at("my repo/");
    expect((await open("git", "my repo/sub")).arg).toBe(`${root} uncommitted`);
    expect(await open("diff", "my repo", "HEAD")).toMatchObject({ kind: "git", arg: `${root} ${hash}` });
    expect(await open("my repo/sub")).toMatchObject({ kind: "explorer", arg: root });
    for (const ref of ["nothing", "HEAD:a.txt", "--all", "HEAD\nHEAD"])
      expect(await refusal("git", "my repo", "--", ref)).toMatch(/^bad_argument: .* names no commit/);
    expect(await refusal("git", ".")).toMatch(/^bad_argument: .* not in a git repository/);
    expect(await ids("my repo")).toEqual(["explorer!", "git"]);
  });

  test.each([
    [[], /^usage: /],
    [["plan.md", "--tab", "--down"], /^usage: /],
    [["plan.md", "--float", "--beside", "desk:1"], /^usage: /],
    [["plan.md", "--replace", "desk:1", "--new"], /^usage: /],
    [["plan.md", "--replace", "desk:1", "--tab"], /^usage: /],
    [["explorer", "a", "b"], /^usage: /],
    [["browser"], /^usage: /],
    [["nothing", "plan.md"], /^plugin_not_found: /],
    [["absent.md"], /^bad_argument: .*does not exist/],
    [["x".repeat(300)], /^bad_argument: .*does not exist/],
    [[""], /^bad_argument: /],
    [["/dev/null"], /^bad_argument: .*neither/],
    [["explorer", "http://localhost:9"], /^bad_argument: /],
    [["browser", "javascript:alert(1)"], /^bad_argument: /],
    [["file://elsewhere/a.html"], /^bad_argument: /],
    [["ftp://localhost/a"], /^bad_argument: /],
    [["http://me:secret@localhost:9"], /^bad_argument: /],
    [[`http://localhost:9/${"a".repeat(1024)}`], /^bad_argument: .*1024/],
    [["http://localhost:9/\x1b[2J"], /^bad_argument: .*control/],
    [[".", "--beside", "left"], /^bad_argument: /],
    [[".", "--beside", "desk:999"], /^pane_not_found: /],
    [[".", "--replace", "desk:999"], /^pane_not_found: /],
    [[".", "--float"], /^failed: .*ovvi window/],
  ])("refusal %#", async (args, error) => {
    expect(await refusal(...args)).toMatch(error);
  });

  testWith("mkfifo")("a FIFO is refused, and a file too large to show opens", async () => {
    await home.run(["mkfifo", "pipe"]);
    truncateSync(home.write("huge", ""), MAX_FILE_BYTES + 1);
    expect(await refusal("pipe")).toMatch(/^bad_argument: .*neither/);
    expect(await open("huge")).toMatchObject({ kind: "explorer" });
  });

  test("standard input beyond a request's limit becomes a private file, named for what it holds", async () => {
    const piped = (stdin: string, ...args: string[]) => home.ovvi(["open", "--json", "-", ...args], { stdin });
    const log = "passed\n".repeat(200_000);
    const { arg } = (await piped(log)).json;
    expect(arg).toEndWith("/stdin.txt");
    expect([readFileSync(arg, "utf8") === log, statSync(arg).mode & 0o777]).toEqual([true, 0o600]);
    expect((await piped("--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n")).json.arg).toEndWith("/stdin.diff");
    const picture = await home.run(["sh", "-c", `printf '\\211PNG\\r\\n' | "$0" open --json -`, OVVI]);
    expect(picture.json.arg).toEndWith("/stdin.png");
    const named = (await piped("# Hi", "--name", "a b.md")).json.arg;
    expect(named).toEndWith("/a b.md");
    expect((await piped("x", "--name=../x")).json.error.code).toBe("usage");
    expect((await piped("")).json.error.code).toBe("bad_argument");

    sweepInputs(home.path, Date.now());
    expect(existsSync(named)).toBe(true);
    sweepInputs(home.path, Date.now() + SAVED_INPUT_LIFETIME_MS + 1000);
    expect([existsSync(arg), existsSync(named)]).toEqual([false, false]);
  });

  test("plugins lists the built-in kinds, and --for those that open something, the default first", async () => {
    const kinds = await answer("plugins");
    expect(kinds).toMatchObject(["browser", "explorer", "git"].map((id) => ({ id, source: "app" })));
    for (const kind of kinds)
      expect(Object.keys(kind).join(" ")).toBe("chooser description icon id log name opens source version");
    home.write("b.HTML", "");
    expect(await ids("b.HTML")).toEqual(["explorer!", "browser"]);
    expect(await ids(".")).toEqual(["explorer!"]);
    expect(await ids("https://localhost/a")).toEqual(["browser!"]);
    expect((await answer("plugins", "--for", "absent")).error.code).toBe("bad_argument");
  });
});
