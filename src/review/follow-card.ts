import { Changes } from "../async/changes.ts";
import { checkoutAt, readCheckout } from "../cards/git/checkout.ts";
import { GeneratedFiles } from "../cards/git/generated.ts";
import { followDiff } from "../cards/git/live.ts";
import type { SidesOptions } from "../cards/git/sides.ts";
import { type DiffSnapshot, diffUpdates, type GitUpdate, snapshotOf } from "../cards/git/updates.ts";
import type { CardLabel } from "../cards/label.ts";
import { hasBranch, subjectOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { type GitArg, isLive } from "../text/git-arg.ts";
import type { Reviews } from "./reviews.ts";

export interface GitCard {
  machine: Machine;
  label: CardLabel;
  arg: GitArg;
}

/** How one window looks at a card's change. */
export interface DiffOptions {
  /** The id of a round to compare with. Any other text means the last round. */
  since?: string;
  ignoreSpace?: boolean;
}

/** Streams a card's diff to a window, and keeps the card's scope on the branch that the diff is of. */
export async function* followCard(
  reviews: Reviews,
  { machine, label, arg }: GitCard,
  options: DiffOptions,
  signal: AbortSignal,
): AsyncGenerator<GitUpdate> {
  const { scopes, histories } = reviews;
  const scopeNow = (): string => scopes.of(machine.id, label);
  if (!hasBranch(scopeNow())) {
    // A review that 0.2.0 stored names no branch. A failure is ignored here, because reading the diff reports it.
    const asked = scopes.holderOf(machine.id, label.iid);
    const finding = isLive(arg.change)
      ? asked && checkoutAt(machine, arg.root, Date.parse(asked.time))
      : readCheckout(machine, arg);
    const checkout = await finding?.catch(() => undefined);
    if (checkout) scopes.follow(machine.id, label, checkout);
  }
  const [history, generatedFiles] = [new Changes(), new GeneratedFiles(machine, arg.root)];
  const shownDiffs = reviews.diffs.follow(machine, signal);
  let watched: { id: string; objects: string; stop: AbortController } | undefined;

  const reviewOf: SidesOptions["reviewOf"] = async (checkout) => {
    if (isLive(arg.change)) scopes.follow(machine.id, label, checkout);
    const found = await histories.of(scopeNow());
    if (watched?.id === found.id) return found;
    watched?.stop.abort();
    watched = { id: found.id, objects: found.objects, stop: new AbortController() };
    void announceChanges(reviews, scopeNow(), history, AbortSignal.any([signal, watched.stop.signal]));
    return found;
  };

  let last: DiffSnapshot | undefined;
  const branch = subjectOf(scopeNow()).branch;
  for await (const reading of followDiff(machine, arg, signal, {
    ...options,
    branch,
    reviewOf,
    history,
    early: true,
  })) {
    const scope = scopeNow();
    if ("fault" in reading) {
      last = undefined;
      yield reading;
      continue;
    }
    const snapshot = snapshotOf(reading, await generatedFiles.among(reading.files, signal), options.ignoreSpace);
    const shown = shownDiffs.add(
      { id: snapshot.id, root: arg.root, arg: label.arg, ignoredSpace: options.ignoreSpace },
      reading,
      snapshot.keys,
    );
    yield* diffUpdates(reading.files, snapshot, last);
    last = snapshot;
    // What a waiting review shows is copied at once, so that its verdict need not wait, and a later save cannot undo it.
    if (watched && !reading.partial && reviews.waiting(scope)) await shownDiffs.keepAhead(shown, watched.objects);
  }
}

/** Announces each new round and each new base, whichever listener made it. */
async function announceChanges(reviews: Reviews, scope: string, changes: Changes, signal: AbortSignal): Promise<void> {
  let known: string | undefined;
  for await (const { rounds, base } of reviews.histories.follow(scope, signal)) {
    const now = `${base} ${rounds.length} ${rounds.at(-1)?.id}`;
    if (known !== undefined && now !== known) changes.announce();
    known = now;
  }
}
