import { type Reviewed, reviewText } from "../attention/kinds/review.ts";
import { senderOf } from "../attention/note.ts";
import type { CardContent } from "../cards/catalogue.ts";
import { BRANCH, wordFor } from "../cards/git/arg.ts";
import { parseLabel } from "../cards/label.ts";
import { summarizePane } from "../cards/pane-summary.ts";
import { scopeOf } from "../comments/scope.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import { refOf } from "../session/ref.ts";
import { panesOf, type Session } from "../session/session.ts";
import type { Sender } from "../store/pending.ts";
import { INPUT_NAME, option, textArgument, wordsArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfPlugin } from "./consent.ts";
import { choosePlace } from "./place.ts";

const MAX_TITLE = 300;

export const review = defineCommand({
  name: "review",
  summary: "Have the person review a plan or your branch, and print their verdict and comments",
  details: `  ovvi review            everything since the branch left the default branch, uncommitted work included
  ovvi review plan.md    whatever \`ovvi open\` takes

Both verdicts, approved and changes, exit 0. A review that is dismissed is \`declined\`. After 120 s it exits 4, but the
review stands for 24 hours, and \`ovvi wait <id>\` collects it.`,
  tool: { core: true, preAllowed: true, openWorld: true },
  args: {
    what: {
      ...wordsArgument("A path or URL, or a kind and its arguments; leave it out for your branch"),
      required: false,
    },
    title: option(textArgument("What the person is told that it is")),
    name: INPUT_NAME,
  },
  async run(context): Promise<Reviewed & { pane: string }> {
    const { args, asker, catalogue, cardPlacer, reviews, pending, askPerson } = context;
    if ((args.title?.length ?? 0) > MAX_TITLE)
      throw new OvviError("bad_argument", `a title has at most ${MAX_TITLE} characters`);
    const { session, placement } = choosePlace({ down: false, tab: false, float: false }, context);
    const { part, ...content } = await catalogue.resolve(
      args.what.length > 0 ? args.what : ["git", ".", wordFor(BRANCH)],
      asker,
    );
    await consentIfPlugin(context, content);
    context.checkCaller();
    const scope = scopeOf(asker.machine.id, content.kind, content.arg);
    const switched = switchedCard(session.cardHolder, scope, content);
    const target = switched
      ? await cardPlacer.replace(switched, content)
      : (await cardPlacer.place(session, { ...content, part }, placement, true)).target;
    const sender = senderOf(asker);
    void reviews.opened(scope, asker);
    for (const item of pending.open()) {
      if (item.kind === "review" && item.payload.scope === scope && isSameSender(item, sender))
        pending.withdraw(item.id);
    }
    const title = args.title?.trim() || summarizePane(target.pane).title;
    const reviewed = await askPerson("review", { title, scope, at: refOf(target), ...content, cwd: asker.cwd });
    return { ...reviewed, pane: target.pane.id };
  },
  text: reviewText,
});

/** The card of an earlier round, if the person has switched it to another change and none shows `content`. */
function switchedCard(session: Session, scope: string, { arg }: CardContent): Target | undefined {
  const cards = panesOf(session).flatMap((pane) => {
    const card = parseLabel(pane.label);
    return card && scopeOf(session.machine.id, card.kind, card.arg) === scope ? { pane, card } : [];
  });
  return cards[0] && cards.every(({ card }) => card.arg !== arg) ? { session, pane: cards[0].pane } : undefined;
}

/** Two agents can work in one repository, and then each waits for its own verdict. */
function isSameSender(one: Sender, other: Sender): boolean {
  return (["session", "pane", "agent", "confined"] as const).every((field) => one[field] === other[field]);
}
