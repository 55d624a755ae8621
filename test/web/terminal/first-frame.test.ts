import { expect, test } from "bun:test";
import { readFirstFrame } from "../../../src/web/terminal/first-frame.ts";

const placed = (frame: string) =>
  readFirstFrame(frame).stretches.map(({ row, column, runs }) => [row, column, runs.map(({ text }) => text).join("")]);

test("herdr's frame is read into text at its cells, with no escape left in it", () => {
  const start = "\x1b[?2026h\x1b[?25l\x1b]8;;\x1b\\\x1b[2J\x1b[1;1H\x1b[0;39;49m";
  const link = "\x1b]8;;https://example.com/\x1b\\<b>\x1b]8;;\x1b\\";
  const frame = `${start}a\x1b[1;2H漢\x1b[1;4Hb\x1b[3;1H\x1b[0;38;5;1;49m${link}\x1b[0m\x1b[4;3H\x1b[2 q\x1b[?25h`;
  expect(placed(frame)).toEqual([
    [0, 0, "a漢"],
    [0, 3, "b"],
    [2, 0, "<b>"],
  ]);
  expect(readFirstFrame(frame).stretches[2]?.runs[0]?.style.colour).toBe(1);
  expect(readFirstFrame(frame).cursorRow).toBe(3);
});

test("tmux's line-drawing characters become lines, and concealed text stays concealed", () => {
  const frame = "\x1b[?7l\x1b)0\x1b[1;1H\x1b[0m\x1b[2K\x0elqk\x0f lqk\x1b[2;1H\x1b[8msecret\x1b[28m!";
  expect(placed(frame)).toEqual([
    [0, 0, "┌─┐ lqk"],
    [1, 0, "      !"],
  ]);
});

test("a tab reaches the next tab stop", () => {
  expect(placed("\x1b[1;1Hab\tc\t\td")).toEqual([[0, 0, `ab${" ".repeat(6)}c${" ".repeat(15)}d`]]);
});
