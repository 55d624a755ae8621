import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

const WEB = join(import.meta.dir, "../../src/web");

/** Returns each rule's selectors with those of the rules around it, and with empty parentheses. */
function selectorsIn(css: string): string[] {
  let flat = css.replace(/\/\*.*?\*\//gs, "");
  while (/\([^()]*\)/.test(flat)) flat = flat.replace(/\([^()]*\)/g, "<>");
  const [open, all] = [[[""]], [] as string[]];
  for (const [, head, mark] of flat.matchAll(/\s*([^{};]*?)\s*([{};])/g)) {
    if (mark === "}") open.pop();
    if (mark !== "{") continue;
    const own = head.startsWith("@") ? ["&"] : head.split(/,\s*/);
    open.push(open.at(-1).flatMap((outer) => own.map((one) => one.replaceAll("&", outer))));
    all.push(...open.at(-1));
  }
  return all;
}

test("no rule has a `*` after a `:has()`, for which Chromium restyles the whole window on every change", () => {
  const costly = (css: string) => selectorsIn(css).filter((selector) => /:has<>.*\*$/.test(selector));
  expect(costly(".a:has(:not(b)) { top: 0; & .c > *, & d { top: 0; } } .e > * {}")).toEqual([".a:has<> .c > *"]);
  const sheets = [...new Bun.Glob("**/*.css").scanSync({ cwd: WEB, absolute: true })];
  expect(sheets.flatMap((path) => costly(readFileSync(path, "utf8")))).toEqual([]);
});
