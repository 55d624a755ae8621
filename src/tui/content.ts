import type { PathContext } from "../cards/kind.ts";
import { type BuiltInKindId, builtInKind } from "../cards/kinds.ts";
import type { CardLabel } from "../cards/label.ts";
import type { Machine } from "../machine/machine.ts";
import { type Drawing, drawRemark, SEE_WINDOW } from "./drawing.ts";
import { followPage } from "./kinds/browser.ts";
import { followPath } from "./kinds/explorer.ts";
import { followChange } from "./kinds/git.ts";

/** Any process can write a label, so each function of this type checks its argument. */
type FollowKind = (arg: string, from: PathContext, signal: AbortSignal) => AsyncIterable<Drawing>;

const TERMINAL_KINDS: Record<BuiltInKindId, FollowKind> = {
  browser: followPage,
  explorer: followPath,
  git: followChange,
};

/** Yields what a card shows, at once and after each change. */
export async function* followCard(
  { kind, arg }: CardLabel,
  machine: Machine,
  signal: AbortSignal,
): AsyncGenerator<Drawing> {
  const builtIn = builtInKind(kind);
  if (builtIn) yield* TERMINAL_KINDS[builtIn.id](arg, { machine, cwd: "/" }, signal);
  else yield drawRemark(`This is a card of the kind ${kind}. ${SEE_WINDOW}\n\n${arg}`);
}
