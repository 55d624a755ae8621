import type { Token } from "marked";
import { type Html, type Mark, marksByPassage } from "./tag-marks.ts";

const BLOCKS = `blockquote caption center dd details div dl dt figcaption figure h1 h2 h3 h4 h5 h6 hr li ol p pre
  summary table tbody td tfoot th thead tr ul`.split(/\s+/);
const INLINES = `a abbr b br cite code del em i img ins kbd mark picture q s samp small source span strike strong sub
  sup u var`.split(/\s+/);
export const TAGS = [...BLOCKS, ...INLINES];
const END_OPTIONAL = /^(?:p|li|dd|dt|td|th|tr|thead|tbody)$/;
const NEEDS_ATTRIBUTES = /^(?:a|abbr|span)$/;
/** Matches what a sentence puts between two tags that it names. */
const JOINER = /^(?:and|or|to|with|then|vs\.?|[/,…和与と]|\.{2,3})$/;

/** A part of an HTML token's text. */
export interface Piece {
  text: string;
  /** A `literal` is a tag, a comment or a `<` that is shown as it is written. */
  kind: "markup" | "literal" | "text";
}

export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
}

/** Turns into text all HTML that is not plainly meant as markup that we draw. */
export function escapeStrayTags(tokens: readonly Token[]): void {
  for (const [token, pieces] of htmlPieces(tokens)) {
    if (pieces.some(({ kind }) => kind === "markup")) {
      token.text = pieces.map(({ text, kind }) => (kind === "literal" ? literalSpan(text) : text)).join("");
    } else token.text = token.block ? `<p>${literalSpan(token.text)}</p>` : literalSpan(token.text);
  }
}

/** Cuts each HTML token, nested ones included, into the tags that are drawn and the text that is shown. */
export function htmlPieces(tokens: readonly Token[]): Map<Html, Piece[]> {
  const passages = [...marksByPassage(tokens)];
  const drawn = drawnMarks(passages);
  const cut = new Map<Html, Piece[]>();
  for (const [token, marks] of Map.groupBy(passages.flat(), (mark) => mark.token)) {
    let done = 0;
    const pieces = marks.flatMap((mark): Piece[] => {
      const text = token.text.slice(done, mark.at);
      done = mark.at + mark.text.length;
      return [
        { text, kind: "text" },
        { text: mark.text, kind: drawn.has(mark) ? "markup" : "literal" },
      ];
    });
    cut.set(token, [...pieces, { text: token.text.slice(done), kind: "text" }]);
  }
  return cut;
}

/** A tag needs its partner, since the `<b>` of `Pair<b>` and the `<table>` of "drop <table>" are words. */
function drawnMarks(passages: readonly Mark[][]): Set<Mark> {
  const closers = pairUp(passages);
  const drawn = new Set<Mark>();
  let outerEnd: Mark | undefined;
  for (const marks of passages) {
    const here = new Set(marks);
    let innerEnd: Mark | undefined;
    let inSentence = false;
    for (const mark of marks) {
      const { name, token, before, previous } = mark;
      if (mark === outerEnd) outerEnd = undefined;
      if (mark === innerEnd) innerEnd = undefined;
      inSentence = hasText(before) || (inSentence && previous !== undefined && !drawn.has(previous));
      if (mark.closes || !TAGS.includes(name)) continue;
      const closer = closers.get(mark);
      const inMarkup = Boolean(innerEnd ?? (token.block ? outerEnd : undefined));
      const breaksSentence = inSentence && !inMarkup && !mark.inCell && BLOCKS.includes(name);
      if (!closer) {
        if (standsAlone(mark) && !(breaksSentence && /^\s/.test(mark.after))) drawn.add(mark);
      } else if (inMarkup || !here.has(closer) || !areWords(mark, closer, breaksSentence)) {
        drawn.add(mark).add(closer);
        if (!BLOCKS.includes(name)) continue;
        outerEnd ??= closer;
        if (here.has(closer)) innerEnd ??= closer;
      }
    }
  }
  return drawn;
}

/** Returns each opening tag's closing tag. A tag that a sentence names has no partner outside its own passage. */
function pairUp(passages: readonly Mark[][]): Map<Mark, Mark> {
  const closers = new Map<Mark, Mark>();
  const earlier = new Map<string, Mark[]>(TAGS.map((name) => [name, []]));
  for (const marks of passages) {
    const unclosed = new Map<string, Mark[]>();
    for (const mark of marks) {
      const { name, closes, before, after } = mark;
      const openers = unclosed.get(name) ?? [];
      unclosed.set(name, openers);
      if (closes) {
        const isNamed = hasText(before) && /\s/.test(before.slice(-1)) && hasText(after);
        const opener = openers.pop() ?? (isNamed ? undefined : earlier.get(name)?.pop());
        if (opener) closers.set(opener, mark);
      } else openers.push(mark);
    }
    for (const mark of [...unclosed.values()].flat()) if (mayStayOpen(mark)) earlier.get(mark.name)?.push(mark);
  }
  return closers;
}

function mayStayOpen(mark: Mark): boolean {
  const { token, previous, before, after, hasAttributes } = mark;
  if ((token.block && previous) || wrapsTags(mark)) return true;
  return !hasText(before) && (hasAttributes || !hasText(after) || !/^[\s,.:;]/.test(after));
}

/** Whether a passage talks about these two tags, as "use <b> and </b>" does. */
function areWords(opener: Mark, closer: Mark, breaksSentence: boolean): boolean {
  const { name, hasAttributes, token, before, after } = opener;
  if (breaksSentence && !(wrapsTags(opener) && !hasText(closer.after) && !closer.next?.closes)) return true;
  if (NEEDS_ATTRIBUTES.test(name) && !hasAttributes && !token.block && !wrapsTags(opener)) return true;
  if (isQuoted(opener) && isQuoted(closer)) return true;
  const [first, last] = [opener.next, closer.previous];
  const wrapsOnePair = after === "" && closer.before === "" && first?.next === last;
  if (wrapsOnePair && first?.after.startsWith(" ") && JOINER.test(first.after.trim())) return true;
  const amongWords = hasText(before) || hasText(closer.after);
  const isSpaced = /^[\s,.:;]/.test(after) && /\s/.test(closer.before.slice(-1));
  const content = opener.next === closer ? after.trim() : undefined;
  if (content === "") return amongWords && !hasAttributes;
  if (content && JOINER.test(content) && name !== "kbd") return isSpaced || (amongWords && !/[a-z]/.test(content));
  const isPhrase = content ? /\s/.test(content) : hasText(after) && hasText(closer.before);
  return isSpaced && isPhrase && amongWords && !hasAttributes;
}

function standsAlone({ name, hasAttributes, token, previous, next }: Mark): boolean {
  if (name === "br" || name === "hr") return true;
  if (hasAttributes && /^(?:img|source|p|div)$/.test(name)) return true;
  return token.block && Boolean(previous ?? next) && END_OPTIONAL.test(name);
}

function wrapsTags({ after, next }: Mark): boolean {
  return !hasText(after) && next !== undefined && !next.closes;
}

function isQuoted({ before, after }: Mark): boolean {
  return /^(?:""|''|“”|‘’|\(\)|「」)$/.test(before.slice(-1) + after.charAt(0));
}

function hasText(text: string): boolean {
  return /\S/.test(text);
}

function literalSpan(text: string): string {
  return `<span data-literal="${text.startsWith("<!--") ? "comment" : ""}">${escaped(text)}</span>`;
}
