import type { Tokens } from "marked";
import { allOf, lexerOf } from "./dialect.ts";

const BOX = /^((?:[ \t>]|[-+*][ \t]|\d{1,9}[.)][ \t])*\[)([ xX])(\] +)(?=\S)/;
const TAG = /^\uE000(\d+)\uE000/;

/**
 * Returns each task's line, counted from 0, in drawing order. The lexer keeps no positions, so every box is
 * tagged with its line, and the lexer tells which of them are tasks and which are in code.
 */
export function taskLines(text: string): (number | undefined)[] {
  const tagged = text.split("\n").map((line, at) => line.replace(BOX, `$&\uE000${at}\uE000`));
  const items = [...allOf(lexerOf().lex(tagged.join("\n")))].filter(({ type }) => type === "list_item");
  return (items as Tokens.ListItem[])
    .filter(({ task }) => task)
    .map(({ text }) => TAG.exec(text)?.[1])
    .map((line) => (line === undefined ? undefined : Number(line)));
}

/** Ticks the box on that line, or clears it. */
export function toggleTask(text: string, at: number): string {
  const lines = text.split("\n");
  const toggled = lines[at]?.replace(BOX, (_, before, mark, after) => `${before}${mark === " " ? "x" : " "}${after}`);
  return toggled === undefined ? text : lines.with(at, toggled).join("\n");
}
