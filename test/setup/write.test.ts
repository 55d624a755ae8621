import { expect, test } from "bun:test";
import { linkSync, statSync } from "node:fs";
import { planEdits } from "../../src/setup/edit.ts";
import { writeEdits } from "../../src/setup/write.ts";
import { Home } from "../support/home.ts";

test("a failure midway puts back what was changed, removed and made", async () => {
  await using home = new Home();
  home.write("changed", "\uFEFFone\r\ntwo\n", 0o640);
  home.write("removed", "here");
  const texts = { changed: "new", removed: undefined, "new/folder/made": "new", last: "new" };
  const edits = planEdits(
    Object.entries(texts).map(([name, text]) => ({ path: home.at(name), about: name, edit: () => text })),
  );
  // No check can foresee this, and only the last rename fails on it.
  home.write("last/obstacle", "");
  expect(() => writeEdits(edits, "apply")).toThrow(`cannot edit ${home.at("last")}, so no settings are changed`);
  expect(home.list(".")).toEqual(["changed", "last", "removed"]);
  expect([home.read("changed"), home.read("removed")]).toEqual(["\uFEFFone\r\ntwo\n", "here"]);
  expect(statSync(home.at("changed")).mode & 0o777).toBe(0o640);
});

test("an edit reaches a file's other hard links", async () => {
  await using home = new Home();
  linkSync(home.write("dotfile", "old"), home.at("settings"));
  writeEdits(planEdits([{ path: home.at("settings"), about: "a rule", edit: () => "new" }]), "apply");
  expect([home.read("dotfile"), home.list(".")]).toEqual(["new", ["dotfile", "settings"]]);
});
