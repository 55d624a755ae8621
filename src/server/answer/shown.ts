import { posix } from "node:path";
import type { Choice } from "../../agents/messages/choices.ts";
import type { MissedQuestion } from "../../agents/messages/missed.ts";
import type { MessageRef } from "../../agents/messages/outboxes.ts";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { CardContent } from "../../cards/catalogue.ts";
import { readChange } from "../../cards/git/live.ts";
import { fromLatin1, toLatin1 } from "../../cards/git/names.ts";
import { type ShownFile, shownFile } from "../../cards/git/shown-files.ts";
import { isAbsent } from "../../cards/git/trees.ts";
import { parseLabel } from "../../cards/label.ts";
import type { Comment } from "../../comments/comment.ts";
import { scopePath, subjectOf } from "../../comments/scope.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type PaneRef, refOf } from "../../session/ref.ts";
import { endOf, parseGitArg } from "../../text/git-arg.ts";
import { machineById, type OnDisk } from "../api/files.ts";
import type { ServerContext } from "../context.ts";
import { ShownAgents } from "./agents.ts";
import { ReviewedFolder } from "./reviewed-folder.ts";

/**
 * The reason that a device may have something: an item that shows it, a scope where a review or a plan waits, an agent
 * that takes its reply, or a message that such a device has sent.
 */
export type AccessClaim = { item: string } | { scope: string } | { agent: string } | { message: MessageRef };

/** Works out what the open items and the waiting agents show, which is all that an `answer` device may read. */
export class Shown {
  readonly agents = new ShownAgents();

  constructor(private readonly context: ServerContext) {}

  holds(claim: AccessClaim): boolean {
    const { pending, reviews, messages, missed } = this.context;
    if ("item" in claim) return pending.isOpen(claim.item) || missed.all().some(({ id }) => id === claim.item);
    if ("scope" in claim) return reviews.waiting(claim.scope) !== undefined;
    if ("message" in claim) return messages.outboxes.find(claim.message)?.limited === true;
    return messages.agents().some((agent) => agent.id === claim.agent && this.agents.takesReply(agent));
  }

  /** Returns a claim for a message that is sent. A repeat of an id that is stored already sends nothing. */
  sending(id: string, agent: string): AccessClaim {
    const stored = this.context.messages.outboxes.all().find((one) => one.id === id);
    return stored ? { message: stored } : { agent };
  }

  /** A late answer can go to the agent that asked, or else to one that takes a reply anyway. */
  recipientsOf({ agentId, missed }: MissedQuestion): Choice[] {
    return missed.recipients.filter(({ id }) => id === agentId || this.holds({ agent: id }));
  }

  lateAnswer(id: string, agent: string | undefined): AccessClaim | undefined {
    const question = this.context.missed.all().find((one) => one.id === id);
    const isOffered = question && (!agent || this.recipientsOf(question).some((one) => one.id === agent));
    return isOffered ? { item: id } : undefined;
  }

  /** Returns the card in a pane, if that card is showing what an open review asks about. */
  card(at: PaneRef): (CardContent & { scope: string }) | undefined {
    const card = parseLabel(this.context.sessionIndex.find(at)?.pane.label);
    const review = card && this.context.reviews.cards.decidedOn(at.machine, card);
    return review && { kind: card.kind, arg: card.arg, scope: review.payload.scope };
  }

  /** Returns a claim if the file is under review, or if the review of a folder shows it. */
  async file({ machine, path }: OnDisk): Promise<AccessClaim | undefined> {
    const own = this.explorers(machine).find(({ arg }) => arg === path);
    const scope = (own ?? (await this.folderOf({ machine, path })))?.scope;
    return scope === undefined ? undefined : { scope };
  }

  /** Returns the nearest folder under review that shows the path. */
  async folderOf({ machine, path }: OnDisk): Promise<{ folder: ReviewedFolder; scope: string } | undefined> {
    const above = this.explorers(machine).filter(({ arg }) => arg.endsWith("/") && isBelow(arg, path));
    for (const { arg, scope, part } of above.toSorted((a, b) => b.arg.length - a.arg.length)) {
      const folder = await ReviewedFolder.at(machineById(this.context, machine), arg, part);
      if (folder && (await folder.shows(path))) return { folder, scope };
    }
    return undefined;
  }

  /** Returns a claim if the diff under review changes the file. `path` is written as in the diff. */
  async changedFile(at: PaneRef, path: string): Promise<AccessClaim | undefined> {
    const card = this.card(at);
    const file = card && (await this.fileInDiff(at, card, path));
    // A file that has left the repository can still be on the disk, ignored, with text that the diff does not show.
    return card && file && !isAbsent(file) ? { scope: card.scope } : undefined;
  }

  /** Returns a claim if the review that waits in `scope` shows the lines. Looking for them would confirm a guess. */
  async commentedLines(scope: string, comment: Comment): Promise<AccessClaim | undefined> {
    const { reviews, store } = this.context;
    const review = this.reviews().find(({ payload }) => payload.scope === scope);
    if (!review) return undefined;
    const rounds = comment.replyTo ? (await (await reviews.histories.of(scope)).read()).rounds : [];
    const known = [...store.reviews.comments(scope), ...rounds.flatMap(({ comments }) => comments)];
    const linesOf = ({ path, side, anchor, origin }: Comment): unknown => ({ path, side, anchor, origin });
    if (known.some((one) => Bun.deepEquals(linesOf(one), linesOf(comment)))) return { scope };

    const card = review.payload.kind === "git" && reviews.cards.find(review);
    if (!card) return (await this.file({ machine: review.machineId, path: comment.path })) && { scope };
    const root = scopePath(scope);
    const file = await this.fileInDiff(refOf(card), { ...card.label, scope }, comment.path.slice(root.length));
    const names = [comment.path, root + fromLatin1(file?.from ?? file?.path ?? "")];
    const isShown =
      file && (comment.side === "old" || !isAbsent(file)) && names.includes(comment.origin?.path ?? comment.path);
    return isShown ? { scope } : undefined;
  }

  /** Finds a file in the card's diff, or in the changes since a round if a window shows those. */
  private async fileInDiff(
    at: PaneRef,
    card: CardContent & { scope: string },
    path: string,
  ): Promise<ShownFile | undefined> {
    const arg = card.kind === "git" && parseGitArg(card.arg);
    if (!arg) return undefined;
    const isIt = (file?: ShownFile): boolean => file?.path === toLatin1(path);
    const since = this.context.reviews.diffs
      .latest(card.scope)
      .filter(({ sides }) => sides.since && sides.end === endOf(arg.change));
    const drawn = since.flatMap(({ files }) => [...files.values()]).find(isIt);
    if (drawn) return drawn;
    const { branch } = subjectOf(card.scope);
    return (await readChange(machineById(this.context, at.machine), arg, { branch })).files.map(shownFile).find(isIt);
  }

  /** A draft's key names the item that it answers, the scope that it is a note on, or the agent that it is for. */
  draft(key: string): AccessClaim | undefined {
    const item = /^answer (\S+)/.exec(key)?.[1];
    const scope = /^note (\["(?:[^"\\]|\\.)*"(?:,"(?:[^"\\]|\\.)*")*\])/.exec(key)?.[1];
    const agent = /^prompt (\w+)$/.exec(key)?.[1];
    return item ? { item } : scope ? { scope } : agent ? { agent } : undefined;
  }

  holdsDraft(key: string): boolean {
    const claim = this.draft(key);
    return claim !== undefined && this.holds(claim);
  }

  private explorers(machine: string): PendingItem<"review">["payload"][] {
    return this.reviews().flatMap(({ machineId, payload }) =>
      machineId === machine && payload.kind === "explorer" ? payload : [],
    );
  }

  private reviews(): PendingItem<"review">[] {
    return this.context.pending.open().filter((item) => item.kind === "review");
  }
}

export function notShown(): OvviError {
  return new OvviError("declined", "Nothing that waits for an answer shows that, and this device can only answer.");
}

export function isBelow(folder: string, path: string): boolean {
  return path === posix.normalize(path) && path.startsWith(folder);
}
