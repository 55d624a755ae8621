import type { VNode } from "preact";
import type { LineSpan } from "../../../comments/anchor.ts";
import "./gap.css";

const STEP = 20;

interface Props {
  hides: LineSpan;
  /** Whether the gap comes after the file's last hunk. */
  last: boolean;
  unfold(span: LineSpan): void;
}

/** The buttons' labels are drawn by the style sheet, so that they are never copied with the text. */
export function UnfoldButtons({ hides, last, unfold }: Props): VNode {
  const { line, endLine } = hides;
  const long = endLine - line >= STEP;
  const button = (words: string, label: string, span: LineSpan): VNode => (
    <button type="button" data-words={words} aria-label={label} title={label} onClick={() => unfold(span)} />
  );
  return (
    <>
      {long && line > 1 && button(`↓ ${STEP}`, `Show the next ${STEP} lines`, { line, endLine: line + STEP - 1 })}
      {long && !last && button(`↑ ${STEP}`, `Show the previous ${STEP} lines`, { line: endLine - STEP + 1, endLine })}
      {button("All", "Show all these lines", hides)}
    </>
  );
}
