import { expect, test } from "bun:test";
import { taskLines, toggleTask } from "../../src/markdown/tasks.ts";

test("tasks are found in lists and quotes, and not in code or comments", () => {
  const text =
    "```\n- [ ] code\n```\n- [ ] same\n  - [X] inner\n- [ ] same\n\n> 1. [x] quoted\n\n<!--\n- [ ] no\n-->\n\n* [ ] loose\n\n* [ ] last";
  expect(taskLines(text)).toEqual([3, 4, 5, 7, 13, 15]);
});

test("a tick changes one character", () => {
  expect(toggleTask("- [ ] a [ ] b\r\n- [X] c\n", 0)).toBe("- [x] a [ ] b\r\n- [X] c\n");
  expect(toggleTask("- [ ] a\n- [X] c\n", 1)).toBe("- [ ] a\n- [ ] c\n");
});
