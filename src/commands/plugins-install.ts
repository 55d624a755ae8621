import { parseSource } from "../plugins/source.ts";
import { textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined, needOwnMachine, needWindow } from "./consent.ts";
import { describeEntries, entryOf, type PluginEntry } from "./plugins.ts";

const CONFIRMATION_MS = 30 * 60_000;

export const pluginsInstall = defineCommand({
  name: "plugins install",
  summary: "Install a plugin, once the person has confirmed it in the window",
  details: "None of its code runs before the click. The install goes on if this call times out.",
  args: { source: textArgument("npm:<package>[@<version>], git:<repository>[@<ref>], or a folder to use in place") },
  async run(context): Promise<PluginEntry> {
    const { args, asker, plugins, installer, stepAside, askPerson } = context;
    needOwnMachine(context);
    const source = parseSource(args.source, asker.cwd);
    installer.checkSource(source);
    needWindow(context, "an install needs the person's click");
    if (!("folder" in source))
      await consentIfConfined(context, `Download ${source.text}. You confirm its install after that.`);
    stepAside();
    const plugin = await installer.install(source, async ({ version, ovvi }) => {
      const detail = `From ${source.text}\nIt can read and write files, and run programs, on any machine where one of its cards is open.`;
      const consent = { title: `Install ${ovvi.name} ${version}?`, detail, action: "Install" };
      await askPerson("consent", consent, { standsMs: CONFIRMATION_MS });
    });
    return entryOf(plugins.kindOf(plugin), false);
  },
  text: (entry) => describeEntries([entry]),
});
