import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { referenceFiles } from "../../scripts/reference.ts";
import { skillText } from "../../src/commands/skill.ts";

for (const [path, text] of Object.entries(referenceFiles())) {
  test(`${basename(path)} follows the command table`, () => {
    expect(readFileSync(path, "utf8"), "run `bun run reference`").toBe(text);
  });
}

test("the skill quotes a path that a shell would split", () => {
  expect(skillText("/home/o'neil x/ovvi")).toContain(`'/home/o'\\''neil x/ovvi'`);
});
