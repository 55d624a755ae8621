import { readCheckout } from "../cards/git/checkout.ts";
import { runRestricted } from "../cards/git/run.ts";
import type { Round, ShownChange } from "../comments/comment.ts";
import { type ReviewSubject, subjectOf, withoutBranch } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { cacheFolder } from "../protocol/paths.ts";
import { ReviewHistory } from "../rounds/history.ts";
import type { ReviewRecords } from "../store/reviews.ts";

const SNAPSHOT = /^(r\w{8}):([0-9a-f]{40,64}):([0-9a-f]{40,64})?:([0-9a-f]{40,64})?$/;
const COPY_OBJECTS = `umask 077; mkdir -p "$HOME/$2" && cp -R "${cacheFolder("$HOME")}/reviewed/$1/." "$HOME/$2"`;

/**
 * Up to format 11, the store had the last round of a file or a repository. No step of its migration can reach another
 * machine, so the round moves there when its review is first used.
 */
export async function moveStoredRound(records: ReviewRecords, machine: Machine, scope: string): Promise<void> {
  const subject = subjectOf(scope);
  const storedIn = subject.kind === "git" ? withoutBranch(scope) : scope;
  const stored = records.storedRound(storedIn);
  if (!stored) return;
  const { time, verdict, note, comments, delivery, snapshot } = stored;
  const wasSent = delivery.how !== "copy" && delivery.how !== "unsure";
  const round: Round = {
    id: `${Math.floor(time)}-stored`,
    time,
    verdict,
    note,
    comments: wasSent ? comments : [],
    delivery: { how: delivery.how === "answer" ? "answer" : wasSent ? "message" : "copy", to: delivery.to },
  };
  if (subject.kind === "git") {
    const { history, change } = await moveSnapshot(machine, subject, snapshot ?? "");
    await history.addRound({ ...round, change }, {});
  } else
    await new ReviewHistory(machine, subject).addRound(
      { ...round, hasText: snapshot !== undefined },
      { text: snapshot },
    );
  records.dropStoredRound(storedIn, { scope, comments: wasSent ? [] : comments });
}

/** A snapshot was of the whole work tree, and belongs to the branch that has its commit. */
async function moveSnapshot(
  machine: Machine,
  subject: ReviewSubject,
  snapshot: string,
): Promise<{ history: ReviewHistory; change?: ShownChange }> {
  const [, folder, tree, tip = "", fork] = SNAPSHOT.exec(snapshot) ?? [];
  const found = tip ? await readCheckout(machine, { root: subject.path, change: tip }, subject.branch) : undefined;
  const history = new ReviewHistory(machine, { ...subject, branch: found?.branch ?? subject.branch });
  if (!folder || !tree) return { history };
  await runRestricted(machine, ["/bin/sh", "-c", COPY_OBJECTS, "ovvi", folder, history.objects.slice(2)], {});
  return { history, change: { old: tree, tip, fork, isSince: true } };
}
