import type { VNode } from "preact";

/** Draws a message that was written for a terminal as a sentence, with what is between backticks as code. */
export function Sentence({ text }: { text: string }): VNode {
  const opened = text.replace(/^(cannot|the|that) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  const parts = (opened.endsWith(".") ? opened : `${opened}.`).split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}
