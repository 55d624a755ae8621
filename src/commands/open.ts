import { withName } from "../agents/naming.ts";
import { sentBy } from "../attention/notification.ts";
import { cardIn, checkListed } from "../cards/card-placer.ts";
import type { AskedContent } from "../cards/catalogue.ts";
import { summarizePane } from "../cards/pane-summary.ts";
import { fieldLines } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import { BASE, flag, INPUT_NAME, option, paneArgument, wordsArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfPlugin } from "./consent.ts";
import { choosePlace, countPlaces, floatIfAsked, nextInGrid, PLACE_ARGUMENTS } from "./place.ts";

interface OpenedCard {
  arg: string;
  kind: string;
  label: string;
  pane: string;
  reused: boolean;
  shown: boolean;
}

type OpenResult = OpenedCard & { others?: OpenedCard[] };

export const open = defineCommand({
  name: "open",
  tool: { core: true, preAllowed: true, openWorld: true },
  summary: "Show the person a file, a diff or a page, as a card that stays live",
  details: `  ovvi open plan.md                  a file or folder, in its default kind
  ovvi open app.py:120 test.py       at a line; several paths make a card each
  ovvi open git . [<ref>]            the uncommitted changes, a commit, A..B, A...B, or the word branch
  ovvi open http://localhost:3000    a page; localhost is the asker's machine
  pytest | ovvi open -               standard input, from a shell; a patch is drawn as a diff

A card that shows the same already is reused. One out of view brings a notice; the person's view never moves.`,
  args: {
    what: wordsArgument("Paths or URLs, or a kind (see `ovvi plugins`) and its arguments"),
    ...PLACE_ARGUMENTS,
    replace: option(paneArgument("In place of what that card shows; Back returns")),
    new: flag("Make a card even if one shows the same"),
    base: BASE,
    name: INPUT_NAME,
  },
  async run(context): Promise<OpenResult> {
    const { args, asker, view, notifier, catalogue, cardPlacer } = context;
    if (args.replace && (args.new || countPlaces(args) > 0)) {
      throw new OvviError("usage", "--replace goes with no other place, and not with --new");
    }
    if (args.replace) checkListed(args.replace);
    const { session, placement } = choosePlace(args, context);
    const contents = await catalogue.resolveEach(args.what, { ...asker, base: args.base });
    if (contents.length > 1 && (args.replace || args.float))
      throw new OvviError("usage", "--replace and --float take one path or address");
    for (const content of contents) await consentIfPlugin(context, content);
    context.checkCaller();

    const made: Target[] = [];
    const placed: { content: AskedContent; target: Target; reused: boolean }[] = [];
    for (const content of contents) {
      const { target, reused } = args.replace
        ? { target: await cardPlacer.replace(args.replace, content), reused: false }
        : await cardPlacer.place(session, content, nextInGrid(made, placement), !args.new);
      if (!reused) made.push(target);
      placed.push({ content, target, reused });
      // What a sandbox puts into a card must not show on the screen of the agent whose card that was.
      if (args.replace && asker.confined) context.cardOwners.forget(asker.machine.id, cardIn(target).iid);
      void context.reviews.opened(cardIn(target), asker, { isNew: !reused && !args.replace });
    }

    const unseen: Target[] = [];
    const cards = await Promise.all(
      placed.map(async ({ content: { kind, arg }, target, reused }) => {
        // Concurrent calls can each find room for the last float, so floating can still fail here.
        const shown = await floatIfAsked(target, args, view).catch(async (error: unknown) => {
          if (!reused && !args.replace) await cardPlacer.close(target);
          throw error;
        });
        if (!shown && (!reused || view.windows.count > 0)) unseen.push(target);
        return { kind, arg, label: target.pane.label ?? "", pane: target.pane.id, reused, shown };
      }),
    );
    if (unseen[0]) {
      const title = `Opened ${summarizePane(unseen[0].pane).title}${unseen[1] ? ` and ${unseen.length - 1} more` : ""}`;
      const offer = await withName({ reason: "offer", ...sentBy(asker, unseen[0]), title, body: "" }, context.agents);
      // The card is open, so the command succeeds even if the notification fails.
      await notifier.send(offer).catch(() => {});
    }
    const [first, ...others] = cards as [OpenedCard, ...OpenedCard[]];
    return others.length > 0 ? { ...first, others } : first;
  },
  text: ({ others = [], ...first }) => [first, ...others].map((card) => fieldLines(card)).join("\n"),
});
