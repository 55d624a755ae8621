import { expect, test } from "bun:test";
import { OPENS_NOTHING, type Opens } from "../../src/cards/kind.ts";
import { explorer } from "../../src/cards/kinds/explorer.ts";
import { BUILT_IN_KINDS } from "../../src/cards/kinds.ts";
import { matchesPattern, openersOf } from "../../src/cards/openers.ts";
import type { Subject } from "../../src/cards/subject.ts";

function openers(subject: Subject, plugins: Record<string, Partial<Opens>>) {
  const kinds = Object.entries(plugins).map(([id, opens]) => ({
    ...explorer,
    id,
    source: `/plugins/${id}`,
    opens: { ...OPENS_NOTHING, ...opens },
  }));
  return openersOf([...BUILT_IN_KINDS, ...kinds], subject).map(({ id }) => id);
}
const FILE = { file: "/data.json/Package.JSON", size: 0 };

test("a literal name beats a pattern, which beats a bare star, whatever the case", () => {
  const plugins = {
    a: { files: ["*"] },
    b: { files: ["*.json"] },
    c: { files: ["package.json"] },
    d: { files: ["data*"] },
  };
  expect(openers(FILE, plugins)).toEqual(["c", "b", "a", "explorer"]);
});

test("a tie goes to the user's plugin, then the lower id", () => {
  expect(openers(FILE, { z: { files: ["*"] }, y: { files: ["*"] } })).toEqual(["y", "z", "explorer"]);
});

test("an option is never the default", () => {
  expect(openers(FILE, { a: { files: ["package.json"], priority: "option" } })).toEqual(["explorer", "a"]);
});

test("a folder is explorer's, and git is offered only in a repository", () => {
  expect(openers({ folder: "/a/" }, { a: { folders: true }, b: { git: true } })).toEqual(["explorer", "a"]);
  expect(openers({ folder: "/a/", repository: "/" }, { b: { git: true } })).toEqual(["explorer", "b", "git"]);
});

test("an address is matched whole, across slashes, and is otherwise the browser's", () => {
  const plugins = { pulls: { urls: ["https://git.test/*/pull/*"] } };
  expect(openers({ url: "https://git.test/a/b/pull/1" }, plugins)).toEqual(["pulls", "browser"]);
  expect(openers({ url: "https://other.test/https://git.test/a/pull/1" }, plugins)).toEqual(["browser"]);
});

test.each([
  ["a.b", "aXb", false],
  ["ab*ba", "aba", false],
  ["*a*a", "a", false],
  ["*a*b*", "ba", false],
  ["a**b", "ab", true],
  ["[a](*", "[a](b", true],
])("%s against %s is %p", (pattern, text, expected) => {
  expect(matchesPattern(pattern, text)).toBe(expected);
});
