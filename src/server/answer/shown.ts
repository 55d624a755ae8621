import { posix } from "node:path";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { CardContent } from "../../cards/catalogue.ts";
import { parseGitArg } from "../../cards/git/arg.ts";
import { pathsOf } from "../../cards/git/names.ts";
import { readDiff } from "../../cards/git/patch.ts";
import { parseLabel } from "../../cards/label.ts";
import type { PaneRef } from "../../session/ref.ts";
import { machineOf, type OnDisk } from "../api/files.ts";
import type { ServerContext } from "../context.ts";

/** Why a device may have something: the item that shows it, or the scope in which a review or a plan waits. */
export type Claim = { item: string } | { scope: string };

/** What the items that are open show, and so all that a device of the scope `answer` may read. */
export class Shown {
  constructor(private readonly context: ServerContext) {}

  holds(claim: Claim): boolean {
    const { pending, reviews } = this.context;
    return "item" in claim ? pending.isOpen(claim.item) : reviews.waiting(claim.scope) !== undefined;
  }

  /** The card of a review, while it shows what that review asks about. */
  card(at: PaneRef): (CardContent & { scope: string }) | undefined {
    const card = parseLabel(this.context.sessionIndex.find(at)?.pane.label);
    const review = card && this.context.reviews.cards.decidedOn(at.machine, card);
    return review && { kind: card.kind, arg: card.arg, scope: review.payload.scope };
  }

  /** The file under review, or one in the folder under review. No link leads out of that folder. */
  async file({ machine, path }: OnDisk): Promise<Claim | undefined> {
    const realOf = async (path: string): Promise<string | undefined> =>
      (await machineOf(this.context, machine).files.stat({ path }))?.real;
    for (const { machineId, payload } of this.reviews()) {
      const { kind, arg, scope } = payload;
      if (machineId !== machine || kind !== "explorer") continue;
      if (path === arg) return { scope };
      if (!arg.endsWith("/") || !isBelow(arg, path)) continue;
      const [folder, real] = await Promise.all([realOf(arg), realOf(path)]);
      if (folder && (real === undefined || isBelow(posix.join(folder, "/"), real))) return { scope };
    }
    return undefined;
  }

  /** A file that the diff under review changes. `path` is as in the diff. */
  async changedFile(at: PaneRef, path: string): Promise<Claim | undefined> {
    const card = this.card(at);
    const arg = card?.kind === "git" && parseGitArg(card.arg);
    if (!card || !arg) return undefined;
    const machine = machineOf(this.context, at.machine);
    const { files } = await readDiff(machine, arg, { snapshot: this.context.store.reviews.snapshot(card.scope) });
    const name = Buffer.from(path).toString("latin1");
    return files.some((diff) => pathsOf(diff).path === name) ? { scope: card.scope } : undefined;
  }

  /** A draft's key names the item that it answers, or the scope that it comments on. */
  draft(key: string): Claim | undefined {
    const item = /^answer (\S+)/.exec(key)?.[1];
    const scope = /^(?:note|comment) (\["(?:[^"\\]|\\.)*"(?:,"(?:[^"\\]|\\.)*")*\])/.exec(key)?.[1];
    return item ? { item } : scope ? { scope } : undefined;
  }

  holdsDraft(key: string): boolean {
    const claim = this.draft(key);
    return claim !== undefined && this.holds(claim);
  }

  private reviews(): PendingItem<"review">[] {
    return this.context.pending.open().filter((item) => item.kind === "review");
  }
}

export function isBelow(folder: string, path: string): boolean {
  return path === posix.normalize(path) && path.startsWith(folder);
}
