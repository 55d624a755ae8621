import { posix } from "node:path";
import type { CardKind } from "./kind.ts";
import type { Subject } from "./subject.ts";

/** Whether `pattern`, in which `*` is any run of characters, matches the whole of `text`, ignoring case. */
export function matchesPattern(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.toLowerCase().split("*");
  const whole = text.toLowerCase();
  const last = parts.pop();
  if (last === undefined) return whole === first;
  let at = whole.startsWith(first) ? first.length : -1;
  for (const part of parts) at = at < 0 || !whole.includes(part, at) ? -1 : whole.indexOf(part, at) + part.length;
  return at >= 0 && at <= whole.length - last.length && whole.endsWith(last);
}

/** Scores how well a kind fits: 3 by a literal name, 2 by a pattern, 1 in general, and 0 not at all. */
export function fit({ opens }: Pick<CardKind, "opens">, subject: Subject): number {
  if ("folder" in subject) return Number(opens.folders || (opens.git && subject.repository !== undefined));
  const [patterns, text] = "url" in subject ? [opens.urls, subject.url] : [opens.files, posix.basename(subject.file)];
  const rank = (pattern: string): number => (pattern === "*" ? 1 : pattern.includes("*") ? 2 : 3);
  return Math.max(0, ...patterns.filter((pattern) => matchesPattern(pattern, text)).map(rank));
}

/** Returns the kinds that can open the subject, the default first. */
export function openersOf(kinds: readonly CardKind[], subject: Subject): CardKind[] {
  const builtIn = (kind: CardKind): number => Number(kind.source === "app");
  const fitting = kinds
    .filter((kind) => fit(kind, subject) > 0)
    .sort((a, b) => fit(b, subject) - fit(a, subject) || builtIn(a) - builtIn(b) || (a.id < b.id ? -1 : 1));
  const best = "folder" in subject ? undefined : fitting.find((kind) => kind.opens.priority === "default");
  const first = best ?? kinds.find((kind) => kind.fallbackFor === ("url" in subject ? "urls" : "paths"));
  return [...new Set([first ?? [], fitting].flat())];
}
