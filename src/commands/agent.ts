import { controlsOf, launchAgent } from "../agents/launch.ts";
import { AGENT_NAMES, loadAgent } from "../agents/table.ts";
import { OvviError } from "../protocol/errors.ts";
import { baseFolder } from "../protocol/launch.ts";
import { shorten } from "../protocol/text.ts";
import { textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined } from "./consent.ts";
import { choosePlace, floatIfAsked, PLACE_ARGUMENTS } from "./place.ts";

const NAMES = AGENT_NAMES.join(", ");

export const agent = defineCommand({
  name: "agent",
  tool: { openWorld: true },
  summary: "Start a coding agent in a new pane, shown as chat",
  details: "It starts in the asker's folder, and needs herdr or tmux. The answer comes once its launch line is typed.",
  args: { name: textArgument(`One of ${NAMES}`), ...PLACE_ARGUMENTS },
  async run(context): Promise<{ agent: string; pane: string }> {
    const { args, asker, view, agents } = context;
    const chosen = await loadAgent(args.name);
    if (!chosen)
      throw new OvviError("bad_argument", `${JSON.stringify(shorten(args.name, 80))} is not one of ${NAMES}`);
    const { session, placement } = choosePlace(args, { ...context, asker: { ...asker, ...asker.terminalPane } });
    controlsOf(session);
    const folder = baseFolder(".", asker.cwd);
    await consentIfConfined(context, `Start ${chosen.name} in ${folder}.`);
    const target = await launchAgent(chosen, session, placement, agents.chats);
    if (args.float) await floatIfAsked(target, args, view);
    return { agent: chosen.name, pane: target.pane.id };
  },
});
