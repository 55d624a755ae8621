import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { AGENT_NAMES } from "../src/protocol/agents.ts";

const SOURCE = join(import.meta.dir, "../src");

/** Every import between files of src/, as the file's path, the imported path, and whether it brings only types. */
const IMPORTS = [...new Bun.Glob("**/*.{ts,tsx}").scanSync(SOURCE)].flatMap((file) => {
  const statements = readFileSync(join(SOURCE, file), "utf8").matchAll(
    /^(?:import|export) (type )?[^;"]*from "(\.[^"]*)"|\bimport\("(\.[^"]*)"\)/gm,
  );
  return [...statements].map(([, type, named, awaited]) => ({
    file,
    target: join(dirname(file), named ?? awaited),
    typesOnly: Boolean(type),
  }));
});

const folderOf = (path: string) => path.split("/")[0];

test("a folder imports only from those before it in docs/architecture.md", () => {
  const page = readFileSync(join(SOURCE, "../docs/architecture.md"), "utf8");
  const order = [...page.matchAll(/^\| `(\w+)\/` \|/gm)].map(([, folder]) => folder).concat("main.ts");
  expect(IMPORTS.length).toBeGreaterThan(1000);
  expect(IMPORTS.map(({ file }) => folderOf(file)).filter((folder) => !order.includes(folder))).toEqual([]);
  const upward = IMPORTS.filter(({ file, target }) => order.indexOf(folderOf(target)) > order.indexOf(folderOf(file)));
  expect(upward.map(({ file, target }) => `${file} imports ${target}`)).toEqual([]);
});

test("the page shares only types, protocol/, rpc/, async/, markdown/, text/ and comments/ with the listener", () => {
  const shared = IMPORTS.filter(
    ({ file, target, typesOnly }) =>
      folderOf(file) === "web" &&
      !typesOnly &&
      !["web", "protocol", "rpc", "async", "markdown", "text", "comments"].includes(folderOf(target)),
  );
  expect(shared.map(({ file, target }) => `${file} imports ${target}`)).toEqual([]);
});

test("no file imports itself by way of others, not even for a type", () => {
  const targets = Map.groupBy(IMPORTS, ({ file }) => file);
  const circles: string[] = [];
  const done = new Set<string>();
  function visit(file: string, path: string[]) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" > "));
    else if (!done.has(file)) {
      for (const { target } of targets.get(file) ?? []) visit(target, [...path, file]);
      done.add(file);
    }
  }
  for (const file of targets.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

test("outside an agent's folder, only two lines of code name it", () => {
  const naming = [...new Bun.Glob("**/*.{ts,tsx}").scanSync(SOURCE)].flatMap((file) => {
    const code = readFileSync(join(SOURCE, file), "utf8").replace(/\/\*.*?\*\/|(?<=^|\s)\/\/[^\n]*/gs, "");
    return AGENT_NAMES.flatMap((name) => {
      const lines = file.startsWith(`agents/${name}/`) ? [] : code.split("\n");
      return lines.filter((line) => new RegExp(`\\b${name}\\b`, "i").test(line)).map(() => `${name} in ${file}`);
    });
  });
  const tables = AGENT_NAMES.flatMap((name) => [`${name} in agents/adapters.ts`, `${name} in protocol/agents.ts`]);
  // OpenCode's files are at the top of the cache, and not in a folder of its name.
  expect(naming.sort()).toEqual([...tables, "opencode in machine/local/cache-layout.ts"].sort());
});
