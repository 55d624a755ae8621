import { basename, dirname } from "node:path";
import type { PendingItem } from "../../src/attention/kinds/table.ts";
import type { PaneRef } from "../../src/session/ref.ts";
import type { Home } from "../../test/support/home.ts";
import type { PairedWindow } from "../../test/support/paired-window.ts";
import { Repository } from "../../test/support/repository.ts";
import { outcomeOf, verdictOn } from "../../test/support/verdict.ts";
import type { Ledger } from "./ledger.ts";
import type { Prepared } from "./person.ts";
import { indexOf, tokenOf } from "./plan.ts";
import { commentOn, replyTo, verdictFor } from "./replies.ts";

/** Each has a worktree, and a file of its own name there. */
const BRANCHES = ["left", "right"];
const REPOSITORY = "shop";

/** What the two reviews of a pair are of: two branches, one branch twice, a branch and its file, or one file twice. */
const PAIRS = [
  ["left", "right"],
  ["left", "left"],
  ["right", "right.md"],
  ["left.md", "left.md"],
];

export function makeRepository(home: Home): void {
  const repository = new Repository(home, REPOSITORY);
  repository.commit({ "README.md": "# Shop\n" });
  for (const branch of BRANCHES)
    home.write(`${repository.worktree(branch).slice(home.path.length)}/${branch}.md`, `# ${branch}\n`);
}

/** Returns where the review with that index is asked, the file that it shows, and the words that name its subject. */
export function pairedSubject(index: number, home: Home): { cwd: string; file: string; words: string[] } {
  const subject = subjectOf(index);
  const branch = basename(subject, ".md");
  const file = `${branch}.md`;
  return { cwd: home.at(`wt/${REPOSITORY}-${branch}`), file, words: subject === file ? [file] : [] };
}

function subjectOf(index: number): string {
  return PAIRS[(index >> 1) % PAIRS.length]?.[index % 2] as string;
}

/** Returns the tokens of both reviews, if the item is one of a pair. */
export function pairOf(item: PendingItem): string[] | undefined {
  if (item.kind !== "review" || basename(dirname(item.payload.cwd)) !== "wt") return undefined;
  const first = indexOf(item.payload.title) & ~1;
  return [first, first + 1].map((index) => tokenOf({ index }));
}

/** Opens the review's card as a page does, and comments on it. */
export async function readReview(
  item: PendingItem<"review">,
  listener: string,
  window: PairedWindow,
  ledger: Ledger,
): Promise<Prepared> {
  const { review } = window.api;
  const { scope, title, kind, arg, cwd } = item.payload;
  const at = await review.show({ id: item.id });
  const diff = kind === "git" ? await readDiff(at, window) : undefined;
  if (diff && diff.branch !== subjectOf(indexOf(title)))
    ledger.find("a verdict for another review", `the card of ${title} at ${listener} shows ${diff.branch}`);
  const [path, text] = [diff ? `${cwd}/${diff.branch}.md` : arg, commentOn(title, listener)];
  await review.put({ scope, comment: { id: title, path, side: "new", text } });
  ledger.add("comments", text, listener);
  const lastSent = (await outcomeOf(window.api, scope))?.time;
  const [words, verdict] = [replyTo(title, listener), verdictOn(item, verdictFor(title, listener))];
  async function click(): Promise<boolean> {
    const outcome = await review.send({ ...verdict, shown: diff?.id, note: words, lastSent });
    if (outcome?.state === "failed") throw new Error(outcome.why);
    return outcome?.delivery.id === item.id && (outcome.state === "sent" || outcome.isPlaced === true);
  }
  return { words, click };
}

async function readDiff(at: PaneRef, { api }: PairedWindow): Promise<{ id: string; branch?: string }> {
  for await (const update of api.diff.follow({ at }, new AbortController().signal)) {
    if ("fault" in update) throw new Error(update.fault);
    if ("keys" in update && !update.partial) return update;
  }
  throw new Error("the card has closed");
}
