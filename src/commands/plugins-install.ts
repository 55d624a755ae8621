import { withName } from "../agents/naming.ts";
import { sentBy } from "../attention/notification.ts";
import { findSource } from "../plugins/source.ts";
import { messageOf } from "../protocol/errors.ts";
import { textArgument } from "./arguments.ts";
import { defineCommand } from "./command.ts";
import { consentIfConfined, needOwnMachine, needWindow } from "./consent.ts";
import type { CommandContext } from "./context.ts";
import { describeEntries, type PluginEntry, pluginEntry } from "./plugins.ts";

const CONFIRMATION_MS = 30 * 60_000;

/** The person expects a plugin, and a caller that has gone cannot tell them why the install failed. */
async function tellIfCallerGone(context: CommandContext, title: string, error: unknown): Promise<void> {
  const { asker, request, agents, notifier } = context;
  try {
    context.checkCaller();
  } catch {
    const report = { reason: "report", ...sentBy(asker), title, body: messageOf(error), request: request.id } as const;
    await notifier.send(await withName(report, agents));
  }
}

export const pluginsInstall = defineCommand({
  name: "plugins install",
  tool: { destructive: true, openWorld: true },
  summary: "Install a plugin, once the person has confirmed it in the window",
  details: "None of its code runs before the click. The install goes on if this call times out.",
  args: { source: textArgument("npm:<package>[@<version>], git:<repository>[@<ref>], or a folder to use in place") },
  async run(context): Promise<PluginEntry> {
    const { args, asker, plugins, installer, stepAside, askPerson } = context;
    needOwnMachine(context);
    const source = await findSource(args.source, asker.cwd);
    installer.checkSource(source);
    needWindow(context, "an install needs the person's click");
    if (!("folder" in source))
      await consentIfConfined(context, `Download ${source.text}. You confirm its install after that.`);
    stepAside();
    let asking = false;
    const installing = installer.install(source, async ({ version, ovvi }) => {
      const detail = `From ${source.text}\nIt can read and write files, and run programs, on any machine where one of its cards is open.`;
      const consent = { title: `Install ${ovvi.name} ${version}?`, detail, action: "Install" };
      asking = true;
      await askPerson("consent", consent, { standsMs: CONFIRMATION_MS });
      asking = false;
    });
    const plugin = await installing.catch(async (error: unknown) => {
      // The person needs no notification of their own refusal.
      if (!asking) await tellIfCallerGone(context, `${source.text} was not installed`, error);
      throw error;
    });
    return pluginEntry(plugins.kindOf(plugin), false);
  },
  text: (entry) => describeEntries([entry]),
});
