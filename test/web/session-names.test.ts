import { expect, test } from "bun:test";
import { sessionProgram } from "../../src/web/shell/names.ts";

test("a session's name tells which program the person must start again", () => {
  const names = ["tmux@267-1798227554", "tmux-work@9-17", "default", "tmux"];
  expect(names.map(sessionProgram)).toEqual(["tmux", "tmux", "herdr", "herdr"]);
});
