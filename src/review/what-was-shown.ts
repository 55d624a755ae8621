import { hash } from "node:crypto";
import { isolatedGit } from "../cards/git/isolated-git.ts";
import type { Round } from "../comments/comment.ts";
import { subjectOf } from "../comments/scope.ts";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import type { ReviewHistory } from "../rounds/history.ts";
import { decode } from "../text/decode.ts";
import type { DiffsOfCard, ShownDiff, ShownDiffs } from "./shown-diffs.ts";

/** A larger file's text is not kept, so its next review cannot show what has changed. */
const MAX_TEXT_BYTES = 4 * 1024 * 1024;

/** What a round records of the screen: its own fields, and the files that go beside it. */
export interface ShownRecord extends Pick<Round, "change" | "hasText"> {
  beside: { text?: string; files?: string };
}

interface Question {
  scope: string;
  /** The id of the diff, or the hash of the file, that the page showed. */
  shown?: string;
  plan?: string;
}

/** If what the page showed can no longer be had, nothing is recorded, and the next round starts from an earlier one. */
export async function recordShown(
  { scope, shown, plan }: Question,
  { machine, history, diffs }: { machine: Machine; history: ReviewHistory; diffs: ShownDiffs },
): Promise<ShownRecord> {
  const { kind, path } = subjectOf(scope);
  if (plan !== undefined) return { hasText: true, beside: { text: plan } };
  if (kind === "explorer" && shown) return (await recordFile(machine, path, shown)) ?? { beside: {} };
  const found = diffs.find(scope, shown);
  return found ? recordDiff(found, machine, history) : { beside: {} };
}

export async function recordDiff(
  { card, shown }: { card: DiffsOfCard; shown: ShownDiff },
  machine: Machine,
  history: ReviewHistory,
): Promise<ShownRecord> {
  const { root, sides, files, ignoredSpace } = shown;
  await card.keep(shown, history.objects);
  const old = sides.old ?? (await emptyTree(machine, root));
  const listed = Array.from(files.values(), ({ path, from, mode, id }) => ({ path, from, mode, id }));
  const change = { old, tip: sides.tip, fork: sides.base?.fork, isSince: sides.since !== undefined, ignoredSpace };
  return { change, beside: { files: JSON.stringify(listed) } };
}

/** Returns undefined if the file is not text, or does not have the hash `wanted`. */
export async function recordFile(machine: Machine, path: string, wanted?: string): Promise<ShownRecord | undefined> {
  const chunks = machine.files.read({ path, limit: MAX_TEXT_BYTES }, new AbortController().signal);
  const bytes = await gather(chunks, MAX_TEXT_BYTES).catch(() => undefined);
  const text = bytes && (!wanted || hash("sha256", bytes) === wanted) ? decode(bytes)?.text : undefined;
  return text === undefined ? undefined : { hasText: true, beside: { text } };
}

async function emptyTree(machine: Machine, root: string): Promise<string> {
  return (await isolatedGit(machine, root, "git hash-object -t tree /dev/null", {})).stdout.toString().trim();
}
