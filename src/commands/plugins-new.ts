import { textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined, needOwnMachine } from "./consent.ts";

export const pluginsNew = defineCommand({
  name: "plugins new",
  tool: { openWorld: true },
  summary: "Make a plugin, a new kind of card, from a template",
  details:
    "It is built and trusted, and needs no network. Edit src/index.ts in its folder, where src/ovvi.ts describes the API;\nthen run `ovvi plugins reload <id>` and `ovvi open <id>`.",
  args: { name: textArgument("Its name, from which its id is made") },
  async run(context): Promise<{ id: string; folder: string; log: string }> {
    const { args, plugins } = context;
    needOwnMachine(context);
    await consentIfConfined(context, `Make the plugin ${args.name}, and trust it.`);
    const { id, folder } = await plugins.create(args.name);
    return { id, folder, log: plugins.buildCache.logOf(id) };
  },
});
