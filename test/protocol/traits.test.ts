import { expect, test } from "bun:test";
import { COMMANDS } from "../../src/commands/table.ts";
import { TRAITS, traitsOf } from "../../src/protocol/traits.ts";

test("traits belong to commands that exist, and whose name is one word", () => {
  const names = COMMANDS.map(({ name }) => name).filter((name) => !name.includes(" "));
  expect(names).toEqual(expect.arrayContaining(Object.keys(TRAITS)));
});

test("any other word is a plain command", () => {
  for (const word of ["open", "constructor", "", undefined]) {
    expect(traitsOf(word)).toMatchObject({ timeout: 10, readsInput: false, mayQueue: false, answeredByClient: false });
  }
});
