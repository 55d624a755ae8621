import { expect, test } from "bun:test";
import { chooseVariant, fill } from "../../src/desktop/variants.ts";
import { Home } from "../support/home.ts";

test.each([
  [{}, true],
  [{ os: ["macos"] }, true],
  [{ os: ["darwin"] }, true],
  [{ os: ["linux"] }, false],
  [{ binary: ["absent", "present"] }, true],
  [{ binary: ["absent"] }, false],
  [{ file: ["/absent", "~/marker"] }, true],
  [{ file: ["~/absent"] }, false],
  [{ env: ["UNSET", "SET"] }, true],
  [{ env: ["UNSET", "EMPTY"] }, false],
  [{ nenv: ["SET", "UNSET"] }, true],
  [{ nenv: ["EMPTY"] }, true],
  [{ nenv: ["SET"] }, false],
  [{ os: ["macos"], env: ["SET"], binary: ["absent"] }, false],
])("on a Mac, %j holds: %p", async (when, holds) => {
  await using home = new Home();
  home.program("present", "");
  home.write("marker", "");
  const surroundings = { platform: "darwin", env: { ...home.env, SET: "1", EMPTY: "" } };
  const chosen = chooseVariant([{ when, run: ["first"] }, { run: ["second"] }], surroundings);
  expect(chosen?.run).toEqual([holds ? "first" : "second"]);
});

test("placeholders are filled once, and other braces stay", () => {
  const values = { title: "{body} $&", body: "b" };
  expect(fill("{title}|{body}|{constructor}|{}", values)).toBe("{body} $&|b|{constructor}|{}");
});
