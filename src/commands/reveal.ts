import { withName } from "../agents/naming.ts";
import { sentBy } from "../attention/notification.ts";
import { reached } from "../attention/notifier.ts";
import { summarizePane } from "../cards/pane-summary.ts";
import { OvviError } from "../protocol/errors.ts";
import { refOf } from "../session/ref.ts";
import { paneArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { NO_WINDOW } from "./consent.ts";

export const reveal = defineCommand({
  name: "reveal",
  summary: "Draw the person's eye to a pane",
  details:
    "A pane in view flashes once. Any other brings a notice with Show, or with no window a desktop notification.\nThe person's view never moves.",
  args: { pane: paneArgument("The pane to point at") },
  async run({ args: { pane: target }, asker, view, agents, notifier }): Promise<{ pane: string; shown: boolean }> {
    const at = refOf(target);
    const showing = view.windows.showing(at);
    for (const window of showing) window.send({ type: "flash", at });
    if (showing.length > 0) return { pane: at.pane, shown: true };
    const title = `Look at ${summarizePane(target.pane).title}`;
    const via = await notifier.send(
      await withName({ reason: "offer", ...sentBy(asker, target), title, body: "" }, agents),
    );
    if (!reached(via)) throw new OvviError("failed", `no notification could be shown, and ${NO_WINDOW}`);
    return { pane: at.pane, shown: false };
  },
});
