import { diffArrays } from "diff";
import type { Anchor, LineSpan } from "../../comments/anchor.ts";
import type { DrawnText } from "./article.ts";
import { FIGURES } from "./figures.ts";
import { type SourceWord, SourceWords, type Stretch, WORD } from "./source-words.ts";

const MATCHING_MS = 200;
/** This many words before a repeated quote tell it from the others. */
const WORDS_BEFORE = 5;
/** Matches the elements that the page inserts into an article, which are not part of its text. */
export const INSERTED = "[data-inserted]";

interface DrawnWord extends SourceWord {
  node: Text;
  offset: number;
}

/** Maps a drawn text to the lines of its source, and back. It reads only the parts that it is asked about. */
export class SourceMap {
  private readonly source: SourceWords;
  private readonly stretches: Stretch[];
  private readonly known = new Map<number, DrawnWord[]>();

  constructor(private readonly drawing: DrawnText) {
    this.source = new SourceWords(drawing.text);
    this.stretches = this.source.stretches(drawing.slices);
  }

  /** Returns the source lines and the text of a selection, or undefined if the selection holds no word. */
  selected(range: Range): (LineSpan & { quote: string } & Pick<Anchor, "repeat">) | undefined {
    const words = this.drawing.parts
      .flatMap((part, at) => (range.intersectsNode(part) ? this.wordsIn(at) : []))
      .filter(
        ({ node, offset, word }) =>
          range.intersectsNode(node) &&
          (node !== range.startContainer || offset + word.length > range.startOffset) &&
          (node !== range.endContainer || offset < range.endOffset),
      );
    const [first, last] = [words[0], words.at(-1)];
    if (!first || !last) return undefined;
    const [span, quote] = [{ line: first.line, endLine: last.line }, textOver(first, last)];
    const onLines = this.wordsOn(span);
    const starts = occurrences(onLines, quote).map(([start]) => start);
    const number = starts.indexOf(onLines.indexOf(first)) + 1;
    if (starts.length < 2 || number === 0) return { ...span, quote };
    return { ...span, quote, repeat: { number, after: wordsBefore(onLines, onLines.indexOf(first)) } };
  }

  /** Returns the range of a quote on those lines, or else of the whole lines, or undefined if they draw nothing. */
  rangeOf(span: LineSpan, { quote = "", repeat }: Pick<Anchor, "quote" | "repeat"> = {}): Range | undefined {
    const words = this.wordsOn(span);
    const all = occurrences(words, quote);
    // The lines may have gained or lost an occurrence since, so the words before it count for more than its number.
    const numbered = all[(repeat?.number ?? 1) - 1];
    const likely = repeat && [numbered, ...all].find((one) => one && wordsBefore(words, one[0]) === repeat.after);
    const [start, end] = likely ?? numbered ?? [0, words.length - 1];
    const [first, last] = [words[start], words[end]];
    return first && last && rangeOver(first, last);
  }

  /** Returns the part that has the line, or else the last part before the line. */
  partAt(line: number): Element | undefined {
    const at = this.stretches.findLastIndex(({ from }) => this.source.lineAt(from) <= line);
    return this.drawing.parts[Math.max(at, 0)];
  }

  private wordsOn({ line, endLine }: LineSpan): DrawnWord[] {
    return this.stretches
      .flatMap(({ from, to }, at) =>
        this.source.lineAt(from) <= endLine && this.source.lineAt(to) >= line ? this.wordsIn(at) : [],
      )
      .filter((word) => word.line >= line && word.line <= endLine);
  }

  private wordsIn(at: number): DrawnWord[] {
    const known = this.known.get(at);
    // Colouring a block of code replaces its nodes.
    if (known?.every(({ node }) => node.isConnected)) return known;
    const [part, stretch] = [this.drawing.parts[at], this.stretches[at]];
    if (!part || !stretch) return [];
    const written = this.source.words(this.drawing.slices[at] ?? "", stretch, this.drawing.links);
    const drawn = drawnWords(part, this.source.lineAt(stretch.from));
    giveLines(drawn, written);
    this.known.set(at, drawn);
    return drawn;
  }
}

function drawnWords(parent: Node, line: number): DrawnWord[] {
  return [...parent.childNodes].flatMap((node) => {
    if (node instanceof Text)
      return Array.from(node.data.matchAll(WORD), (match) => ({ word: match[0], line, node, offset: match.index }));
    return node instanceof Element && !node.matches(`${INSERTED}, ${FIGURES}`) ? drawnWords(node, line) : [];
  });
}

/** Gives each drawn word its source line. A word written differently, such as an entity, takes a neighbour's line. */
function giveLines(drawn: SourceWord[], written: readonly SourceWord[]): void {
  const plain = (words: readonly SourceWord[]): string[] => words.map(({ word }) => word);
  const changes = diffArrays(plain(written), plain(drawn), { timeout: MATCHING_MS });
  let [from, to] = [0, 0];
  for (const { added, removed, count } of changes ?? [{ added: false, removed: false, count: drawn.length }]) {
    for (const [step, word] of (removed ? [] : drawn.slice(to, to + count)).entries())
      word.line = (written[added ? Math.max(from - 1, 0) : from + step] ?? written.at(-1) ?? word).line;
    if (!added) from += count;
    if (!removed) to += count;
  }
}

/** Returns the first and the last word of each place that has the quote, and that begins at the start of a word. */
function occurrences(words: readonly DrawnWord[], quote: string): [first: number, last: number][] {
  const sought = quote.replace(/\s/g, "");
  const joined = words.map(({ word }) => word).join("");
  const found: [number, number][] = [];
  let [offset, last, end] = [0, -1, 0];
  for (const [first, { word }] of sought === "" ? [] : words.entries()) {
    if (joined.startsWith(sought, offset)) {
      while (end < offset + sought.length) end += words[++last]?.word.length ?? 0;
      found.push([first, last]);
    }
    offset += word.length;
  }
  return found;
}

function wordsBefore(words: readonly DrawnWord[], at: number): string {
  const [first, last] = [words[Math.max(0, at - WORDS_BEFORE)], words[at - 1]];
  return first && last ? textOver(first, last).replace(/\s+/g, " ").slice(-200) : "";
}

function textOver(first: DrawnWord, last: DrawnWord): string {
  const copy = rangeOver(first, last).cloneContents();
  for (const inserted of copy.querySelectorAll(INSERTED)) inserted.remove();
  return copy.textContent.replace(/\n+/g, "\n");
}

function rangeOver(first: DrawnWord, last: DrawnWord): Range {
  const range = new Range();
  range.setStart(first.node, first.offset);
  range.setEnd(last.node, last.offset + last.word.length);
  return range;
}
