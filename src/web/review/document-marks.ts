import type { Anchor, LineSpan } from "../../comments/anchor.ts";
import { INSERTED, type SourceMap } from "../text/source-map.ts";
import { highlightNamed } from "../ui/named-highlight.ts";

export const BLOCKS = "p, li, pre, tr, h1, h2, h3, h4, h5, h6, summary, dt, dd";

export interface Mark {
  slot: HTMLElement;
  span: LineSpan;
  anchor?: Anchor;
  earlier?: boolean;
}

/** Tints each mark's text, and puts its slot under that text's block. Returns a function that removes the tints. */
export function showMarks(map: SourceMap, marks: readonly Mark[]): () => void {
  const tinted: [Highlight, Range][] = [];
  const lastUnder = new Map<Node, Node>();
  for (const { slot, span, anchor, earlier } of marks) {
    const range = map.rangeOf(span, anchor);
    const above = range ? nodeAbove(range.endContainer) : lastText(map.partAt(span.line));
    if (above) {
      const previous = lastUnder.get(above) ?? above;
      // A slot that is already in place is left alone, because moving it would take the focus from its text box.
      if (previous.nextSibling !== slot) previous.parentNode?.insertBefore(slot, previous.nextSibling);
      lastUnder.set(above, slot);
    } else map.partAt(span.line)?.append(slot);
    if (range) tinted.push([highlightNamed(earlier ? "earlier-comment" : "comment").add(range), range]);
  }
  return () => {
    for (const [tint, range] of tinted) tint.delete(range);
  };
}

/** Returns the node that a comment goes after. In a list item, that is the item's own text, before any nested list. */
function nodeAbove(text: Node): Node | undefined {
  const block = text.parentElement?.closest("table") ?? text.parentElement?.closest(`${BLOCKS}, .markdown > *`);
  if (!block?.matches("li, dd, .markdown > *")) return block ?? undefined;
  const own = [...block.childNodes].filter((node) => !isSlot(node));
  const from = own.findIndex((node) => node.contains(text));
  const list = own.findIndex((node, at) => at > from && node instanceof Element && node.matches("ul, ol"));
  return own.at(list < 0 ? -1 : list - 1);
}

function lastText(part?: Element): Node | undefined {
  return [...(part?.childNodes ?? [])].findLast((node) => !isSlot(node));
}

function isSlot(node: Node): boolean {
  return node instanceof Element && node.matches(INSERTED);
}
