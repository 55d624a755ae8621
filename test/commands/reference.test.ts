import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { referenceFiles } from "../../scripts/reference.ts";

for (const [path, text] of Object.entries(referenceFiles())) {
  test(`${basename(path)} follows the command table`, () => {
    expect(readFileSync(path, "utf8"), "run `bun run reference`").toBe(text);
  });
}
