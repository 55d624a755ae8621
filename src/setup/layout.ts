import { hash } from "node:crypto";
import * as v from "valibot";

/** A layout holds no other characters, so that no secret of a settings file is ever copied into it. */
const FILLER = /^[\s,]*$/;

/** Turns the text with the hash `of` into an earlier one. Each step keeps some characters, skips some, and adds filler. */
export const Layout = v.object({
  of: v.string(),
  steps: v.array(v.tuple([v.number(), v.number(), v.pipe(v.string(), v.regex(FILLER))])),
});
export type Layout = v.InferOutput<typeof Layout>;

/** Returns undefined if the texts are the same, or if `earlier` has more than filler that `text` lacks. */
export function layoutOf(earlier: string, text: string): Layout | undefined {
  const steps: Layout["steps"] = [];
  let [from, to] = [0, 0];
  const isSame = (): boolean => from < text.length && text[from] === earlier[to];
  while (text !== earlier && (from < text.length || to < earlier.length)) {
    const start = from;
    while (isSame()) [from, to] = [from + 1, to + 1];
    const [cut, filled] = [from, to];
    while (!isSame() && (from < text.length || to < earlier.length)) {
      if (to < earlier.length && FILLER.test(earlier.charAt(to))) to++;
      else if (from < text.length) from++;
      else return undefined;
    }
    steps.push([cut - start, from - cut, earlier.slice(filled, to)]);
  }
  return steps.length > 0 ? { of: hash("sha256", text), steps } : undefined;
}

/** Returns the text as it is if the layout is of another, as when the person has edited the file since. */
export function withLayout(text: string, layout: Layout | undefined): string {
  if (!layout || layout.of !== hash("sha256", text)) return text;
  let [result, at] = ["", 0];
  for (const [kept, skipped, filler] of layout.steps) {
    result += text.slice(at, at + kept) + filler;
    at += kept + skipped;
  }
  return result;
}
