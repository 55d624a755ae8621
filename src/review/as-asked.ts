import * as v from "valibot";
import type { PendingItems } from "../attention/pending-items.ts";
import { readChange } from "../cards/git/live.ts";
import { snapshotOf } from "../cards/git/updates.ts";
import { ShownChangeSchema } from "../comments/schemas.ts";
import type { Machine } from "../machine/machine.ts";
import type { ReviewHistory } from "../rounds/history.ts";
import { isLive, parseGitArg } from "../text/git-arg.ts";
import type { Histories } from "./histories.ts";
import type { OpenReview } from "./scopes.ts";
import { DiffsOfCard } from "./shown-diffs.ts";
import { recordDiff, recordFile, type ShownRecord } from "./what-was-shown.ts";

const FILE = "asked";
const NOTHING: ShownRecord = { beside: {} };

const Asked = v.object({
  item: v.string(),
  record: v.object({
    change: v.optional(ShownChangeSchema),
    hasText: v.optional(v.boolean()),
    beside: v.object({ text: v.optional(v.string()), files: v.optional(v.string()) }),
  }),
});

type Subject = Pick<OpenReview["payload"], "scope" | "kind" | "arg">;

/**
 * Keeps what each review asked about, on its machine, for the round of `ovvi answer`. ovvi cannot tell when the person
 * read it, so what has changed since the asking must not pass for reviewed.
 */
export class AsAsked {
  /** The records that are being made, by the item's id. */
  private readonly recording = new Map<string, Promise<unknown>>();

  constructor(
    private readonly context: { pending: PendingItems; signal: AbortSignal },
    private readonly histories: Histories,
  ) {}

  keep(item: string, subject: Subject): void {
    // If this fails, the next round starts from an earlier one.
    const recorded = this.record(item, subject).catch(() => {});
    this.recording.set(
      item,
      recorded.then(() => this.recording.delete(item)),
    );
  }

  async recordOf(item: string, history: ReviewHistory): Promise<ShownRecord> {
    await this.recording.get(item);
    const asked = await history.readJson(FILE, Asked);
    return asked?.item === item ? asked.record : NOTHING;
  }

  private async record(item: string, { scope, kind, arg }: Subject): Promise<void> {
    const [machine, history] = [this.histories.machineOf(scope), await this.histories.of(scope)];
    const record =
      kind === "git"
        ? await this.recordChange(machine, arg, history)
        : kind === "explorer" && (await recordFile(machine, history.subject.path));
    // A review that has taken this one's place may have made its record already.
    if (record && this.context.pending.isOpen(item)) await history.put(FILE, JSON.stringify({ item, record }));
  }

  private async recordChange(machine: Machine, arg: string, history: ReviewHistory): Promise<ShownRecord | undefined> {
    const [change, { branch }] = [parseGitArg(arg), history.subject];
    if (!change) return undefined;
    const diff = await readChange(machine, change, { branch, signal: this.context.signal });
    if (isLive(change.change) && diff.sides.branch !== branch) return undefined;
    const [card, { id, keys }] = [new DiffsOfCard(machine), snapshotOf(diff, [])];
    return recordDiff({ card, shown: card.add({ id, root: change.root, arg }, diff, keys) }, machine, history);
  }
}
