import { expect, test } from "bun:test";
import { matchingFiles, rowAfterKey, rowShowing, treeRows } from "../../../../src/web/cards/git/file-tree.ts";

const PATHS = ["README.md", "src/web/a.ts", "src/web/cards/git/List.tsx", "src/web/z.ts", "test/list.test.ts"];

function tree(paths: string[], { filter = "", folded = [] as string[] } = {}) {
  return treeRows(paths, matchingFiles(paths, filter), new Set(folded));
}

function outline(...given: Parameters<typeof tree>) {
  return tree(...given).map((row) => " ".repeat(row.depth) + row.name + (row.kind === "folder" ? ` ${row.count}` : ""));
}

test("folders that hold only a folder share a row, and the files keep their order", () => {
  expect(outline(PATHS)).toEqual([
    "README.md",
    "src/web 3",
    " a.ts",
    " cards/git 1",
    "  List.tsx",
    " z.ts",
    "test 1",
    " list.test.ts",
  ]);
});

test("paths in any order stay in that order, and no two rows share a key", () => {
  const paths = ["a/b/x", "a", "a/b/y", "a/", "a.b/z", "a/b/c/z"];
  const rows = tree(paths);
  expect(rows.flatMap((row) => (row.kind === "file" ? paths[row.index] : []))).toEqual(paths);
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
});

test("an untracked repository is listed as a file", () => {
  expect(outline(["lib/", "vendor/one/", "vendor/one/x"])).toEqual(["lib/", "vendor 2", " one/", " one 1", "  x"]);
});

test("a folded folder stands for its files, and stays folded when its other files go", () => {
  const rows = tree(PATHS, { folded: ["src/web/"] });
  expect(rows.map(({ name }) => name)).toEqual(["README.md", "src/web", "test", "list.test.ts"]);
  expect([...PATHS, "src/webbed"].map((path) => rowShowing(rows, path))).toEqual([0, 1, 1, 1, 3, -1]);
  expect(outline([PATHS[2]], { folded: ["src/web/"] })).toEqual(["src/web 1"]);
});

test.each([
  ["  ", [0, 1, 2, 3, 4]],
  ["LIST", [2, 4]],
  ["list  web", [2]],
  ["b/c", [2]],
  [".*", []],
])("the filter %p matches %p", (filter, matches) => {
  expect(matchingFiles(PATHS, filter)).toEqual(matches);
});

test("the filter finds an accent however it is encoded, and joins the folders that remain", () => {
  expect(matchingFiles(["cafe\u0301.md"], "CAFÉ")).toEqual([0]);
  expect(outline(PATHS, { filter: "git" })).toEqual(["src/web/cards/git 1", " List.tsx"]);
});

test.each([
  ["ArrowLeft", 5, 1],
  ["ArrowLeft", 6, 6],
  ["ArrowRight", 3, 4],
  ["ArrowRight", 2, 2],
  ["ArrowDown", 7, 7],
  ["PageDown", 1, 4],
  ["PageUp", 1, 0],
  ["End", 0, 7],
  ["j", 0, undefined],
])("%s leads from row %d to %p", (key, from, to) => {
  expect(rowAfterKey(tree(PATHS), from, key, 3)).toBe(to);
});
