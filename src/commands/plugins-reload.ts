import { builtInKind } from "../cards/kinds.ts";
import { cleanCards } from "../cards/unsaved.ts";
import { describeBroken, type Plugin } from "../plugins/registry.ts";
import { fieldLines } from "../protocol/answer.ts";
import { asOvviError, OvviError } from "../protocol/errors.ts";
import { optional, textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined, needOwnMachine } from "./consent.ts";
import type { CommandContext } from "./context.ts";

interface Reloaded {
  id: string;
  built: boolean;
  ms: number;
  /** How many of the plugin's cards are open, on all machines. */
  cards: number;
}

async function reload(plugin: Plugin, { plugins, sessionIndex, view }: CommandContext): Promise<Reloaded> {
  const start = performance.now();
  const cards = cleanCards(plugin.id, sessionIndex, view.windows).length;
  const built = await plugins.rebuild(plugin);
  return { id: plugin.id, built, ms: Math.round(performance.now() - start), cards };
}

export const pluginsReload = defineCommand({
  name: "plugins reload",
  tool: { destructive: true, openWorld: true },
  summary: "Build a plugin again, and reload its open cards",
  details:
    "A build that fails leaves the last good one showing. `built` is false for a plugin that has nothing to build.",
  args: { id: optional(textArgument("The plugin, if not every trusted one")) },
  async run(context): Promise<Reloaded | { plugins: Reloaded[] }> {
    const { args, plugins } = context;
    needOwnMachine(context);
    if (args.id && builtInKind(args.id)) throw new OvviError("bad_argument", `${args.id} is built in`);
    const scan = plugins.registry.scan();
    const chosen =
      args.id === undefined ? scan.plugins.filter(({ trusted }) => trusted) : [plugins.registry.find(args.id)];
    const folders = chosen.map(({ id, folder }) => `${id}, from ${folder}`).join("\n");
    await consentIfConfined(context, `Build and load the code of:\n${folders}`);
    // A plugin that fails must not stop the other plugins' builds.
    const outcomes = await Promise.allSettled(chosen.map((plugin) => reload(plugin, context)));
    const reloaded = outcomes.map((outcome) => {
      if (outcome.status === "rejected") throw asOvviError(outcome.reason);
      return outcome.value;
    });
    const broken = args.id === undefined ? scan.broken.filter(({ trusted }) => trusted) : [];
    if (broken.length > 0) throw new OvviError("plugin_not_found", broken.map(describeBroken).join("\n"));
    return args.id === undefined ? { plugins: reloaded } : (reloaded[0] as Reloaded);
  },
  text: (result) => ("plugins" in result ? result.plugins : [result]).map(fieldLines).join("\n"),
});
