import type { VNode } from "preact";

/** Makes a sentence of a message that was written for a terminal. A name at its start keeps its case. */
export function asSentence(text: string): string {
  const opened = text.replace(/^(a|cannot|its|no|the|that) /, (word) => word.charAt(0).toUpperCase() + word.slice(1));
  return opened.endsWith(".") ? opened : `${opened}.`;
}

/** Draws such a message, with what is between backticks as code. */
export function Sentence({ text }: { text: string }): VNode {
  const parts = asSentence(text).split(/`([^`]+)`/);
  return <>{parts.map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>;
}
