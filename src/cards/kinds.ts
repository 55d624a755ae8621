import type { CardKind } from "./kind.ts";
import { browser } from "./kinds/browser.ts";
import { explorer } from "./kinds/explorer.ts";
import { git } from "./kinds/git.ts";

/** The listener's table of built-in kinds. The terminal and the page each have a table with the same ids. */
export const BUILT_IN_KINDS = [browser, explorer, git] as const;

export type BuiltInKindId = (typeof BUILT_IN_KINDS)[number]["id"];

export function builtInKind(id: string): (CardKind & { id: BuiltInKindId }) | undefined {
  return BUILT_IN_KINDS.find((kind) => kind.id === id);
}
