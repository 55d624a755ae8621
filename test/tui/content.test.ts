import { afterAll, expect, test } from "bun:test";
import { truncateSync } from "node:fs";
import { localMachine } from "../../src/machine/local/index.ts";
import { followCard } from "../../src/tui/content.ts";
import { MAX_DRAWN_BYTES } from "../../src/tui/kinds/explorer.ts";
import { Home } from "../support/home.ts";
import { testWith } from "../support/needs.ts";
import { Repository } from "../support/repository.ts";

const home = new Home();
afterAll(() => home[Symbol.asyncDispose]());
const machine = localMachine({ env: home.env, listener: "", executable: "", warn: () => {} });

/** Each call of the result gives the card's next sheet. */
function follow(kind: string, arg: string, columns = 200) {
  const stop = new AbortController();
  const sheets = followCard({ kind, arg, iid: "aaaaaa" }, machine, stop.signal);
  home.defer(() => {
    stop.abort();
    return sheets.return(undefined);
  });
  return async () => (await sheets.next()).value.flatMap((part) => part(columns)).join("\n") as string;
}
const draw = (kind: string, arg: string, columns?: number) => follow(kind, arg, columns)();
const file = (name: string, contents: string | Uint8Array, columns?: number) =>
  draw("explorer", home.write(name, contents), columns);

test("text loses its BOM and CRs, and is wrapped by the width of its characters", async () => {
  expect(await file("a.txt", "\ufeffa\tb\r\n計画計画計\r\n", 6)).toBe("a   b\n計画計\n画計");
});

test.each(["a.txt", "a.md"])("escapes in %s reach no terminal", async (name) => {
  const raw = "\x1b]0;title\x07 \x1b[8m \x9b2J \r \b";
  const entities = "&#27;[8m &#x1b;]0;t&#7; &#155;2J &#13; [a](http://a/&#27;[8m) ![&#27;[8m](b)";
  const drawn = await file(name, `${raw}\n\n# ${entities}\n\n|${entities}|\n|-|\n\n\`\`\`&#27;[8m\n${raw}\n\`\`\``);
  expect(drawn).toContain("\\x1b]0;title\\x07");
  expect(drawn).not.toContain("\x1b[8m");
  expect(drawn.replaceAll("\x1b", "␛").replace(/␛\[[\d;]*m|\n/g, "")).not.toMatch(/[␛\p{Cc}]/u);
});

test("a Markdown style goes on where its line wraps", async () => {
  expect((await file("bold.md", "**one two three four five six**", 20)).split("\n")[1]).toStartWith("\x1b[1mfive");
});

test("a folder lists its folders first, with names as text, and follows changes", async () => {
  for (const name of ["b10", "b9", "z/a", "a\x1b[2J\nb"]) home.write(`folder/${name}`, "");
  const next = follow("explorer", home.at("folder/"));
  expect(Bun.stripANSI(await next())).toBe("z/\na\\x1b[2J\\x0ab\nb9\nb10");
  home.write("folder/new", "");
  expect(await next()).toEndWith("\nnew");
});

test("what cannot be shown says why", async () => {
  expect(await file("empty", "")).toContain("empty");
  expect(await file("binary", "a\0b")).toContain("binary");
  expect(await file("latin", Buffer.from("café", "latin1"))).toContain("not UTF-8");
  expect(await file("wide", Buffer.from("\ufeffa", "utf16le"))).toContain("not UTF-8");
  truncateSync(home.write("large", ""), MAX_DRAWN_BYTES + 1);
  expect(await draw("explorer", home.at("large"))).toContain("larger than 4 MiB");
  expect(await draw("explorer", "/dev/null")).toContain("not a regular file");
  expect(await draw("explorer", "a.txt")).toContain("not an absolute path");
  expect(await draw("git", `${home.path}/ --output=x`)).toContain("names no repository");
  expect(await draw("chart", "a")).toContain("ovvi window");
});

test("only a web address that open would take is a link", async () => {
  expect(await draw("browser", "https://localhost/a b")).toStartWith("\x1b]8;;https://localhost/a%20b\x1b\\");
  for (const arg of ["javascript:alert(1)", "http://me:secret@localhost/", `file://${home.write("a.html", "")}`, ""])
    expect(await draw("browser", arg)).not.toContain("\x1b]");
});

testWith("git")("a commit is a coloured diff", async () => {
  const hash = new Repository(home, "commit").commit({ "a.txt": "before\n" });
  expect(await draw("git", `${home.at("commit/")} ${hash}`)).toContain("\x1b[32m+before\x1b[0m");
  expect(await draw("git", `${home.at("commit/")} ${"0".repeat(40)}`)).toContain("names no commit");
});

testWith("git")("uncommitted changes are followed", async () => {
  new Repository(home, "live").commit({ "a.txt": "before\n" });
  const next = follow("git", `${home.at("live/")} uncommitted`);
  expect(await next()).toContain("No changes");
  home.write("live/a.txt", "after\x1b[2J\n");
  expect(await next()).toContain("\x1b[31m-before\x1b[0m\n\x1b[32m+after\\x1b[2J\x1b[0m");
});
