import { fullName } from "../agents/naming.ts";
import type { Decision } from "../attention/kinds/permission.ts";
import { type Review, type Reviewed, reviewText } from "../attention/kinds/review.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { readCheckout } from "../cards/git/checkout.ts";
import { SeenWork } from "../cards/git/seen.ts";
import { Trees } from "../cards/git/trees.ts";
import type { CardLabel } from "../cards/label.ts";
import type { Delivery, Round, Verdict } from "../comments/comment.ts";
import { subjectOf } from "../comments/scope.ts";
import { threadsOf } from "../comments/threads.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import type { ReviewHistory } from "../rounds/history.ts";
import type { Opener, ReviewRecords } from "../store/reviews.ts";
import { abbreviate, isLive, parseGitArg } from "../text/git-arg.ts";
import type { AsAsked } from "./as-asked.ts";
import { CommentedText } from "./commented-text.ts";
import type { Deliveries } from "./deliveries.ts";
import type { Histories } from "./histories.ts";
import { chooseRecipient, type DeliveryContext } from "./recipients.ts";
import { askerOf } from "./scopes.ts";
import { sentComments } from "./sent-comments.ts";
import type { ShownDiffs } from "./shown-diffs.ts";
import { recordShown } from "./what-was-shown.ts";

export type AwaitingVerdict = PendingItem<"review" | "permission">;

/** What the person asks for with one click on the bar. */
export interface SendRequest {
  scope: string;
  /** The card as it was on the screen. A plan has no card. */
  card?: CardLabel;
  /** The id of the diff, or the hash of the reviewed file, that was on the screen. */
  shown?: string;
  /** The ids of the comments that the bar listed. The request is refused if the unsent comments are any others. */
  listed?: string[];
  /** The item that the person saw waiting, and their verdict on it. */
  answers?: { item: string; verdict: Verdict };
  /** `ovvi answer` gives the verdict. It names the review by its id, whatever the card shows by now. */
  byVerb?: boolean;
  note: string;
  /** The id of the agent that the person chose, for comments that nobody waits for. */
  to?: string;
  /** The person has given the text to the agent themselves. */
  pasted?: boolean;
  /** The time of the last outcome that the person's window knew of. */
  lastSent?: number;
  /** The name of the device that sends the review. */
  by: string;
}

export interface SendContext extends DeliveryContext {
  records: ReviewRecords;
  pending: PendingItems;
  histories: Histories;
  deliveries: Deliveries;
  diffs: ShownDiffs;
  asAsked: AsAsked;
}

/**
 * Keeps a round on its machine, and then gives it to the agent, as the answer to `item` or as a message. The scope's
 * outcome says how that went. If it throws, the comments stay unsent.
 */
export async function sendRound(
  request: SendRequest & { opener?: Opener },
  item: AwaitingVerdict | undefined,
  context: SendContext,
): Promise<void> {
  const { records, pending, messages, histories, deliveries, diffs, asAsked } = context;
  const { scope, card, note, to, by, byVerb, pasted, opener } = request;
  const verdict = request.answers?.verdict;
  const comments = deliveries.unsent(scope);
  if (request.listed && new Set(request.listed).symmetricDifference(new Set(comments.map(({ id }) => id))).size > 0)
    throw new OvviError("busy", "The comments have just changed in another window, so nothing was sent. Look again.");
  if (verdict !== "approved" && comments.length === 0 && note.trim() === "")
    throw new OvviError(
      "bad_argument",
      item ? "Say what should change, in a note or a comment." : "There is nothing to send.",
    );

  const [machine, history] = [histories.machineOf(scope), await histories.of(scope)];
  const plan = item?.kind === "permission" ? item.payload.plan : undefined;
  const other = to !== undefined && to !== opener?.recipient?.id ? context.agents.find(to) : undefined;
  const setting = {
    cwd: (item?.kind === "review" ? item.payload.cwd : (other?.folder ?? opener?.cwd)) ?? "",
    files: new CommentedText(machine, card, plan),
    fork: diffs.find(scope, request.shown)?.shown.sides.base?.fork,
    threads: comments.some(({ replyTo }) => replyTo) ? threadsOf((await history.read()).rounds) : [],
  };
  const [{ kept, sent }, { beside, ...shown }, id, agent] = await Promise.all([
    sentComments(comments, setting),
    item && byVerb
      ? asAsked.recordOf(item.id, history)
      : recordShown({ ...request, plan }, { machine, history, diffs }),
    history.nextRoundId(),
    item || pasted ? undefined : chooseRecipient({ scope, to, opener }, context),
    item?.kind === "review" && (!byVerb || comments.length > 0) && checkCheckout(machine, item.payload),
  ]);
  const text = reviewText({ verdict, note, comments: sent }, subjectWords(scope, card));
  const outcome = { time: Math.max(Date.now(), (request.lastSent ?? 0) + 1), verdict, comments: comments.length, text };
  if (agent && "why" in agent) {
    records.setOutcome(scope, { ...outcome, delivery: { how: "copy" }, state: "failed", why: agent.why });
    return;
  }

  const message = crypto.randomUUID();
  const named = (id?: string): string | undefined => {
    const known = context.agents.find(id);
    return known?.title && fullName(known, context.agents.all());
  };
  const delivery: Delivery = item
    ? { how: "answer", to: named(item.agentId) ?? item.source, id: item.id }
    : agent
      ? { how: "message", to: named(agent.id) ?? agent.source, id: message }
      : { how: "copy" };
  const round: Round = { id, time: outcome.time, verdict, note, comments: kept, delivery, ...shown };
  const asked =
    item?.kind === "review" ? { mailbox: item.request.mailbox, id: item.request.id, by: askerOf(item) } : undefined;
  let taken: Promise<unknown> | undefined;
  await deliveries.begin(
    { round: id, scope, comments, note, outcome: { ...outcome, delivery, state: "sending" }, asked },
    async (answered) => {
      await Promise.all([
        history.addRound(round, beside).catch((error) => {
          // A bare verdict of `ovvi answer` goes even if its round cannot be kept, so it has not failed.
          if (!byVerb || comments.length > 0) throw error;
        }),
        ...comments.flatMap(({ replyTo }) => (replyTo ? history.setResolved(replyTo, false) : [])),
      ]);
      if (agent) await messages.send({ id: message, agent: agent.id, text });
      if (!item || !verdict) return;
      pending.answer(item.id, answerTo(item, { verdict, note, comments: sent, by }, text));
      answered();
      taken = pending.sent(item.id);
    },
  );
  await taken;
  // If this fails, the next view of the changes since this round works it out.
  if (round.change) noteSeen(machine, history, id).catch(() => {});
}

async function noteSeen(machine: Machine, history: ReviewHistory, id: string): Promise<void> {
  const { path, branch } = history.subject;
  const work = new SeenWork(new Trees(machine, path, history.objects), history, (await history.read()).rounds, branch);
  const round = work.find(id);
  if (round) await work.seenBy(round);
}

/** An agent that gets the text as a message cannot tell otherwise what it is about. */
function subjectWords(scope: string, card?: CardLabel): string | undefined {
  const { kind, path } = subjectOf(scope);
  if (!card?.arg) return undefined;
  if (kind === "browser") return `the page ${path}`;
  return kind === "git" ? `the changes in ${card.arg.replace(/\/ (\S+)$/, " ($1)")}` : path;
}

function answerTo({ kind }: AwaitingVerdict, reviewed: Reviewed, text: string): Reviewed | Decision {
  if (kind === "review") return reviewed;
  if (reviewed.verdict === "changes") return { behavior: "deny", message: text };
  return { behavior: "allow", message: reviewed.comments.length > 0 || reviewed.note.trim() !== "" ? text : undefined };
}

/** Throws if the folder has gone to another branch, whose files are not those that the comments are on. */
async function checkCheckout(machine: Machine, { kind, arg, checkout: asked }: Review): Promise<void> {
  const change = kind === "git" ? parseGitArg(arg) : undefined;
  if (!asked || !change || !isLive(change.change)) return;
  const now = await readCheckout(machine, change);
  if (now.commit === asked.commit || (asked.branch !== undefined && now.branch === asked.branch)) return;
  const [was, is] = [asked, now].map(({ branch, commit }) => branch ?? abbreviate(commit));
  const fault = `This review is of ${was}, but the folder now has ${is} checked out.`;
  throw new OvviError("bad_argument", `${fault} Nothing was sent. Check out ${was} again, or dismiss the review.`);
}
