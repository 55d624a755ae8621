import { sentBy } from "../attention/note.ts";
import { summarizePane } from "../cards/pane-summary.ts";
import { scopeOf } from "../comments/scope.ts";
import { OvviError } from "../protocol/errors.ts";
import { flag, option, paneArgument, wordsArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfPlugin } from "./consent.ts";
import { choosePlace, countPlaces, PLACE_ARGUMENTS, settle } from "./place.ts";

interface OpenResult {
  arg: string;
  kind: string;
  label: string;
  pane: string;
  reused: boolean;
  shown: boolean;
}

export const open = defineCommand({
  name: "open",
  tool: { core: true, preAllowed: true, openWorld: true },
  summary: "Show the person a file, a diff or a page, as a card that stays live",
  details: `  ovvi open plan.md                  a file or folder, in its default kind
  ovvi open git . [<ref>]            the uncommitted changes, a commit, A..B, A...B, or the word branch
  ovvi open http://localhost:3000    a page; localhost is the asker's machine

A card that shows the same already is reused. One out of view brings a notice; the person's view never moves.`,
  args: {
    what: wordsArgument("A path or URL, or a kind (see `ovvi plugins`) and its arguments"),
    ...PLACE_ARGUMENTS,
    replace: option(paneArgument("In place of what that card shows; Back returns")),
    new: flag("Make a card even if one shows the same"),
  },
  async run(context): Promise<OpenResult> {
    const { args, asker, view, notifier, catalogue, cardPlacer } = context;
    if (args.replace && (args.new || countPlaces(args) > 0)) {
      throw new OvviError("usage", "--replace goes with no other place, and not with --new");
    }
    const { session, placement } = choosePlace(args, context);
    const content = await catalogue.resolve(args.what, asker);
    await consentIfPlugin(context, content);
    context.checkCaller();
    const { target, reused } = args.replace
      ? { target: await cardPlacer.replace(args.replace, content), reused: false }
      : await cardPlacer.place(session, content, placement, !args.new);
    void context.reviews.opened(scopeOf(asker.machine.id, content.kind, content.arg), asker);
    // Calls at once can each find room for the last float.
    const shown = await settle(target, args, view).catch(async (error: unknown) => {
      if (!reused && !args.replace) await cardPlacer.close(target);
      throw error;
    });
    if (!shown && (!reused || view.windows.count > 0)) {
      const title = `Opened ${summarizePane(target.pane).title}`;
      // The card is there, whether or not the person may be told of it now.
      await notifier.send({ reason: "offer", ...sentBy(asker, target), title, body: "" }).catch(() => {});
    }
    return {
      kind: content.kind,
      arg: content.arg,
      label: target.pane.label ?? "",
      pane: target.pane.id,
      reused,
      shown,
    };
  },
});
