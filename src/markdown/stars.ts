/** The lexer takes this for plain punctuation, as it does for an escaped star. */
const MASK = "+";
/** These two limits keep the time linear. No emphasis that a person writes comes near them. */
const LONGEST_RUN = 6;
const DEEPEST = 16;
/** Chinese and Japanese have no spaces around emphasis, so only ASCII counts in these two. */
const PUNCTUATION = /[!-/:-@[-^`{-}]/;
const LETTER = /[A-Za-z\d]/;

/** Stars in a row. */
interface Run {
  /** The stars from `from` up to `to` are not yet part of any emphasis. */
  from: number;
  to: number;
  length: number;
  /** The two characters on each side. A space stands for the edge of the text. */
  before: string;
  after: string;
  /** Runs with no space between them have the same number. */
  word: number;
}

interface Pair {
  opener: Run;
  closer: Run;
  size: number;
}

/**
 * Masks the stars that are not emphasis, such as those of globs, pointers and `COUNT(*)`, along with the underscores
 * that join them to a word. The result is as long as the text.
 */
export function maskLiteralStars(text: string): string {
  if (!text.includes("*")) return text;
  const runs = runsOf(text);
  pairUp(runs);
  let [masked, done] = ["", 0];
  for (const { from, to, before, after } of runs) {
    if (from === to) continue;
    const start = /[A-Za-z\d]_/.test(before) && text[from - 1] === "_" ? from - 1 : from;
    const end = /_[A-Za-z\d]/.test(after) && text[to] === "_" ? to + 1 : to;
    masked += text.slice(done, start) + MASK.repeat(end - start);
    done = end;
  }
  return masked + text.slice(done);
}

function runsOf(text: string): Run[] {
  const runs: Run[] = [];
  let word = 0;
  for (const { 0: found, index: from } of text.matchAll(/\*+|\s+/g)) {
    const to = from + found.length;
    if (found.startsWith("*")) {
      const [before, after] = [text.slice(Math.max(from - 2, 0), from).padStart(2), text.slice(to, to + 2).padEnd(2)];
      runs.push({ from, to, length: found.length, before, after, word });
    } else word++;
  }
  return runs;
}

function pairUp(runs: readonly Run[]): void {
  const open: Run[] = [];
  let last: Pair | undefined;
  for (const run of runs) {
    if (run.length > LONGEST_RUN) continue;
    const followsEmphasis = last?.closer.from === run.from - 1;
    while (mayClose(run)) {
      const at = open.findLastIndex((opener) => fits(opener, run));
      const opener = open[at];
      if (!opener) break;
      last = { opener, closer: run, size: pairSize(opener, run) };
      opener.to -= last.size;
      run.from += last.size;
      open.length = unused(opener) > 0 ? at + 1 : at;
    }
    if (mayOpen(run, followsEmphasis)) {
      const isGlobInBold = run.after.startsWith("/") && open.some((opener) => unused(opener) === run.length);
      if (!isGlobInBold && open.push(run) > DEEPEST) open.shift();
    } else if (last && endsLater(last, run)) {
      last.closer.from -= last.size;
      run.from += last.size;
      last = { ...last, closer: run };
    }
  }
}

function unused({ from, to }: Run): number {
  return to - from;
}

function pairSize(opener: Run, closer: Run): number {
  return Math.min(unused(opener), unused(closer), 2);
}

function mayOpen(run: Run, followsEmphasis: boolean): boolean {
  const { length, before, after } = run;
  const [previous, next] = [before.charAt(1), after.charAt(0)];
  if (unused(run) === 0 || /[\s)\]},;]/.test(next) || isQuoted(run)) return false;
  if (LETTER.test(previous) && unused(run) === length) {
    if (PUNCTUATION.test(next) || (length === 1 && LETTER.test(next))) return false;
  }
  if (followsEmphasis) return true;
  if (length > 1) return previous !== "/" || !/[/.]/.test(next);
  return !/[/.]$|\w_/.test(before) && !/^(?:\/|\.[^.])/.test(after) && !(/[-:=]/.test(previous) && /[-:?]/.test(next));
}

function mayClose(run: Run): boolean {
  const { length, before, after } = run;
  const [previous, next] = [before.charAt(1), after.charAt(0)];
  if (unused(run) === 0 || /[\s([{]/.test(previous) || isQuoted(run)) return false;
  if (PUNCTUATION.test(previous) && LETTER.test(next) && length < 3) return false;
  if (previous === "/" && next === "/") return false;
  return !(/\.[\w{]/.test(after) && (length === 1 || previous === "/"));
}

function isQuoted({ length, before, after }: Run): boolean {
  return length < 3 && /^[^A-Za-z\d.!?](?:""|''|“”|‘’|<>)/.test(before + after);
}

function fits(opener: Run, closer: Run): boolean {
  if (opener.length + closer.length === 3) return false;
  const [first, last] = [opener.after.charAt(0), closer.before.charAt(1)];
  const isOneWord = opener.word === closer.word;
  const startsInWord = LETTER.test(opener.before.charAt(1)) && LETTER.test(first) && opener.length < 3;
  // These are powers, as in `x**2 + y**2`, unless the second run is followed by a script that has no spaces.
  if (startsInWord && (!isOneWord || /\d/.test(first)) && /^[\s!-~]/.test(closer.after)) return false;
  if (first === "/" && (last === "/" || (closer.after.startsWith("/") && !LETTER.test(last)))) return false;
  if (pairSize(opener, closer) === 2) return true;
  if (/[-/._]/.test(first) && /[-/._]/.test(last) && opener.after !== "..") return isOneWord && first + last === "__";
  return isOneWord || !(last === "/" || (LETTER.test(last) && LETTER.test(closer.after.charAt(0))));
}

/** A spare closing run shows that the pair ended too soon, at the stars of a glob inside the emphasis. */
function endsLater({ closer, size }: Pair, run: Run): boolean {
  const looksLikeGlob = ({ before }: Run): boolean => (size === 1 ? /[-/._]$/ : /\/$/).test(before);
  const isSpare = run.length === size && unused(run) === size && closer.length === size && mayClose(run);
  return isSpare && looksLikeGlob(closer) && !looksLikeGlob(run) && (size === 2 || closer.word !== run.word);
}
