import { checkoutAt } from "../cards/git/checkout.ts";
import { runRestricted } from "../cards/git/run.ts";
import { readText } from "../cards/read-text.ts";
import { anchorAt, splitLines } from "../comments/anchor.ts";
import type { Round, ShownChange } from "../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../comments/limit.ts";
import { hasBranch, type ReviewSubject, subjectOf, withoutBranch } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { cacheFolder } from "../protocol/paths.ts";
import { ReviewHistory, storedRoundId } from "../rounds/history.ts";
import type { Drafts } from "../store/drafts.ts";
import type { ReviewRecords } from "../store/reviews.ts";
import { addToNote } from "./notes.ts";

export interface Stored {
  records: ReviewRecords;
  drafts: Drafts;
}

const SNAPSHOT = /^(r\w{8}):([0-9a-f]{40,64}):([0-9a-f]{40,64})?:([0-9a-f]{40,64})?$/;
const COPY_OBJECTS = `umask 077; mkdir -p "$HOME/$2" && cp -R "${cacheFolder("$HOME")}/reviewed/$1/." "$HOME/$2"`;

/**
 * Up to format 11, the store had the last round of a file or a repository, and a comment was a draft until it was saved.
 * No step of its migration can reach another machine, so these are brought up to date when their review is first used.
 */
export async function moveStored(store: Stored, machine: Machine, scope: string): Promise<void> {
  if (subjectOf(scope).kind === "git" && !hasBranch(scope)) return;
  await moveRound(store, machine, scope);
  await takeCommentDrafts(store, machine, scope);
}

async function moveRound({ records, drafts }: Stored, machine: Machine, scope: string): Promise<void> {
  const subject = subjectOf(scope);
  const storedIn = subject.kind === "git" ? withoutBranch(scope) : scope;
  const stored = records.storedRound(storedIn);
  if (!stored) return;
  const { time, verdict, note, comments, delivery, snapshot } = stored;
  const wasSent = delivery.how !== "copy" && delivery.how !== "unsure";
  const round: Round = {
    id: storedRoundId(time),
    time,
    verdict,
    note,
    comments: wasSent ? comments : [],
    delivery: { how: delivery.how === "answer" ? "answer" : wasSent ? "message" : "copy", to: delivery.to },
  };
  if (subject.kind === "git") {
    const { history, change } = await moveSnapshot(machine, subject, snapshot ?? "", time);
    await history.addRound({ ...round, change }, {});
  } else
    await new ReviewHistory(machine, subject).addRound(
      { ...round, hasText: snapshot !== undefined },
      { text: snapshot },
    );
  if (!wasSent) addToNote(drafts, scope, note);
  records.dropStoredRound(storedIn, { scope, comments: wasSent ? [] : comments });
}

/** A snapshot was of the whole work tree, and belongs to the branch that was checked out at the time. */
async function moveSnapshot(
  machine: Machine,
  subject: ReviewSubject,
  snapshot: string,
  time: number,
): Promise<{ history: ReviewHistory; change?: ShownChange }> {
  const [, folder, tree, tip = "", fork] = SNAPSHOT.exec(snapshot) ?? [];
  const found = await checkoutAt(machine, subject.path, time).catch(() => undefined);
  const history = new ReviewHistory(machine, { ...subject, branch: found?.branch ?? subject.branch });
  if (!folder || !tree) return { history };
  await runRestricted(machine, ["/bin/sh", "-c", COPY_OBJECTS, "ovvi", folder, history.objects.slice(2)], {});
  return { history, change: { old: tree, tip, fork, isSince: true } };
}

/** A draft's key ends in the id of the comment that it edits, or else in a path, a side and two line numbers. */
async function takeCommentDrafts({ records, drafts }: Stored, machine: Machine, scope: string): Promise<void> {
  const start = `comment ${subjectOf(scope).kind === "git" ? withoutBranch(scope) : scope} `;
  for (const key of new Set(drafts.keysFrom(start).map((key) => key.replace(/ suggestion$/, "")))) {
    const [typed, suggestion] = [key, `${key} suggestion`].map((one) => drafts.read(one)?.text);
    // A text that is too long for a comment stays a draft.
    if (Math.max(typed?.length ?? 0, suggestion?.length ?? 0) > MAX_COMMENT_LENGTH) continue;
    const [, path, side, first, last] = /^(.*) (new|old) (\d*) (\d*)$/s.exec(key.slice(start.length)) ?? [];
    const edited = records.comments(scope).find(({ id }) => id === key.slice(start.length));
    if (edited)
      records.put(scope, { ...edited, text: typed ?? edited.text, suggestion: suggestion ?? edited.suggestion });
    else if (path) {
      const lines = splitLines(
        (side === "new" && first && path.startsWith("/") && (await readText(machine, path))) || "",
      );
      const anchor = lines.has(Number(last)) ? anchorAt(lines, Number(first), Number(last)) : undefined;
      const place = first && !anchor ? `On ${side} lines ${first}-${last}:` : "";
      const text = [place, typed, !anchor && suggestion].filter(Boolean).join("\n");
      if (text.length > MAX_COMMENT_LENGTH) continue;
      records.put(scope, {
        id: crypto.randomUUID(),
        path,
        side: "new",
        anchor,
        text,
        suggestion: anchor && suggestion,
      });
    } else continue;
    for (const one of [key, `${key} suggestion`]) drafts.drop(one);
  }
}
