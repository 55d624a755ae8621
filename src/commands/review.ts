import { MAX_ARG_LENGTH } from "../cards/label.ts";
import { summarizePane } from "../cards/pane-summary.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { refOf } from "../session/ref.ts";
import { BRANCH, wordFor } from "../text/git-arg.ts";
import { BASE, INPUT_NAME, option, textArgument, wordsArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfPlugin } from "./consent.ts";
import { choosePlace } from "./place.ts";

const MAX_TITLE = 300;

export const review = defineCommand({
  name: "review",
  summary: "Have the person review a plan or your branch, and print their verdict and comments",
  details: `  ovvi review            all of the branch's own work, uncommitted work included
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
    base: BASE,
    name: INPUT_NAME,
  },
  async run(context): Promise<object> {
    const { args, asker, catalogue, reviews, request, leaveOpen } = context;
    if ((args.title?.length ?? 0) > MAX_TITLE)
      throw new OvviError("bad_argument", `a title has at most ${MAX_TITLE} characters`);
    const place = choosePlace({ down: false, tab: false, float: false }, context);
    const what = args.what.length > 0 ? args.what : ["git", ".", wordFor(BRANCH)];
    const content = await catalogue.resolve(what, { ...asker, base: args.base });
    await consentIfPlugin(context, content);
    return reviews.cards.inTurn(asker.machine, async () => {
      context.checkCaller();
      const words = shorten(what.join(" "), MAX_ARG_LENGTH);
      const { target, card, scope } = await reviews.claims.claim(asker, { content, words }, place);
      void reviews.opened(card, asker, { reviewScope: scope });
      reviews.asAsked.keep(request.id, { scope, ...card });
      const { part, checkout } = content;
      const folder = part?.endsWith("/") && part.startsWith(card.arg) && part.slice(card.arg.length);
      const detail = checkout?.branch ?? folder;
      const cardTitle = summarizePane(target.pane).title;
      // A task's worktree is named after its branch, so its card has said that already.
      const addsDetail = detail && !cardTitle.startsWith(`${detail} · `);
      const title = args.title?.trim() || cardTitle + (addsDetail ? ` (${shorten(detail, 100)})` : "");
      const { cwd, caller } = asker;
      return leaveOpen("review", { title, scope, at: refOf(target), ...card, part, checkout, cwd, words, caller });
    });
  },
});
