import { diffArrays } from "diff";
import type { LineSpan } from "../../comments/anchor.ts";
import type { DrawnText } from "./article.ts";
import { FIGURES } from "./figures.ts";
import { type SourceWord, SourceWords, type Stretch, WORD } from "./source-words.ts";

const MATCHING_MS = 200;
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
  selected(range: Range): (LineSpan & { quote: string }) | undefined {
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
    const copy = rangeOver(first, last).cloneContents();
    for (const inserted of copy.querySelectorAll(INSERTED)) inserted.remove();
    return { line: first.line, endLine: last.line, quote: copy.textContent.replace(/\n+/g, "\n") };
  }

  /** Returns the range of `quote` on those lines, or else of the whole lines, or undefined if they draw nothing. */
  rangeOf({ line, endLine }: LineSpan, quote = ""): Range | undefined {
    const words = this.stretches
      .flatMap(({ from, to }, at) =>
        this.source.lineAt(from) <= endLine && this.source.lineAt(to) >= line ? this.wordsIn(at) : [],
      )
      .filter((word) => word.line >= line && word.line <= endLine);
    const sought = quote.replace(/\s/g, "");
    const joined = words.map(({ word }) => word).join("");
    const start = sought === "" ? -1 : joined.indexOf(sought);
    let end = 0;
    const quoted = words.filter(({ word }) => {
      end += word.length;
      return start < 0 || (end > start && end - word.length < start + sought.length);
    });
    const [first, last] = [quoted[0], quoted.at(-1)];
    return first && last && rangeOver(first, last);
  }

  /** Returns the part that has the line, or else the last part before the line. */
  partAt(line: number): Element | undefined {
    const at = this.stretches.findLastIndex(({ from }) => this.source.lineAt(from) <= line);
    return this.drawing.parts[Math.max(at, 0)];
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

function rangeOver(first: DrawnWord, last: DrawnWord): Range {
  const range = new Range();
  range.setStart(first.node, first.offset);
  range.setEnd(last.node, last.offset + last.word.length);
  return range;
}
