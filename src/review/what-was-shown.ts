import { hash } from "node:crypto";
import { isolatedGit } from "../cards/git/isolated-git.ts";
import type { Round } from "../comments/comment.ts";
import { subjectOf } from "../comments/scope.ts";
import { gather } from "../machine/files.ts";
import type { Machine } from "../machine/machine.ts";
import type { ReviewHistory } from "../rounds/history.ts";
import { decode } from "../text/decode.ts";
import type { ShownDiffs } from "./shown-diffs.ts";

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
  const text = plan ?? (kind === "explorer" && shown ? await textWithHash(machine, path, shown) : undefined);
  if (text !== undefined) return { hasText: true, beside: { text } };
  const found = diffs.find(scope, shown);
  if (!found) return { beside: {} };
  const { sides, files, ignoredSpace } = found.shown;
  await found.card.keep(found.shown, history.objects);
  const old = sides.old ?? (await emptyTree(machine, path));
  const listed = Array.from(files.values(), ({ path, from, mode, id }) => ({ path, from, mode, id }));
  const change = { old, tip: sides.tip, fork: sides.base?.fork, isSince: sides.since !== undefined, ignoredSpace };
  return { change, beside: { files: JSON.stringify(listed) } };
}

async function textWithHash(machine: Machine, path: string, wanted: string): Promise<string | undefined> {
  const chunks = machine.files.read({ path, limit: MAX_TEXT_BYTES }, new AbortController().signal);
  const bytes = await gather(chunks, MAX_TEXT_BYTES).catch(() => undefined);
  return bytes && hash("sha256", bytes) === wanted ? decode(bytes)?.text : undefined;
}

async function emptyTree(machine: Machine, root: string): Promise<string> {
  return (await isolatedGit(machine, root, "git hash-object -t tree /dev/null", {})).stdout.toString().trim();
}
