import { afterAll, expect, test } from "bun:test";
import { resolve } from "node:path";
import { readManifest } from "../../src/plugins/manifest.ts";
import { Home } from "../support/home.ts";
import { forAll } from "../support/random.ts";
import { manifestOf } from "./packages.ts";

const home = new Home();
afterAll(() => home[Symbol.asyncDispose]());

function read(contents: string | Uint8Array) {
  home.write("package.json", contents);
  return readManifest(home.path);
}

test("a byte order mark, CRLF and unknown keys change nothing", () => {
  const plain = read(manifestOf("a"));
  expect(plain).toHaveProperty("manifest.ovvi.id", "a");
  expect(read(`\ufeff${manifestOf("a", { later: 1 }).replaceAll("\n", "\r\n")}`)).toEqual(plain);
});

test.each([
  [manifestOf("git"), "ovvi.id is the name of a built-in kind"],
  [manifestOf("a", { name: " " }), "ovvi.name should not be empty"],
  [manifestOf("a", { api: 1.5 }), "ovvi.api should be a whole number"],
  [manifestOf("a", { entry: "/a.js" }), "ovvi.entry should be"],
  [manifestOf("a", { opens: { files: "*.md" } }), "ovvi.opens.files should be a list"],
  [manifestOf("a", { opens: ["*.md"] }), "ovvi.opens should be an object"],
  [manifestOf("a", {}, { version: undefined }), "version is missing"],
  ["null", "the file should be an object"],
  [Buffer.from(`\ufeff${manifestOf("a")}`, "utf16le"), "is not UTF-8 text"],
])("fault %# is named", (contents, fault) => {
  expect(read(contents)).toMatchObject({ fault: expect.stringContaining(fault) });
});

test("any value of a field is a fault that names the field, or leaves the entry in its folder", () =>
  forAll((random) => {
    const field = random.pick(["id", "name", "icon", "api", "entry", "opens", "chooser"]);
    const path = `${random.list(4, () => random.pick(["..", ".", "", "a", random.text(2)])).join("/")}/a.js`;
    const value = random.pick([null, true, random.below(3), random.text(), path, [path], { files: [random.text()] }]);
    const result = read(manifestOf("a", { [field]: value }));
    if ("fault" in result) expect(result.fault).toContain(`ovvi.${field}`);
    else expect(resolve("/folder", result.manifest.ovvi.entry)).toStartWith("/folder/");
  }, 600));
