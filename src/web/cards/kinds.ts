import type { BuiltInKindId } from "../../cards/kinds.ts";
import type { IconName } from "../ui/icon.tsx";
import type { PaneComponent } from "../ui/pane-props.ts";

/** A component is fetched when it is first used. */
export type LoadComponent = () => Promise<PaneComponent>;

interface PageKind {
  icon: IconName;
  load: LoadComponent;
  /** Its component stays when the card's argument changes. */
  followsArg?: boolean;
  /** The listener serves all that it needs to a device of the scope `answer`. */
  onAnswerDevices?: boolean;
}

const PAGE_KINDS: Record<BuiltInKindId, PageKind> = {
  browser: {
    icon: "browser",
    load: async () => (await import("./browser/browser.tsx")).Browser,
  },
  explorer: {
    icon: "file",
    load: async () => (await import("./explorer/explorer.tsx")).Explorer,
    onAnswerDevices: true,
  },
  git: {
    icon: "diff",
    load: async () => (await import("./git/git.tsx")).Git,
    onAnswerDevices: true,
  },
};

const PLUGIN: PageKind = {
  icon: "plugin",
  load: async () => (await import("./plugin/plugin.tsx")).PluginCard,
  followsArg: true,
};

/** Any kind that is not built in is a plugin's. */
export function pageKind(id: string): PageKind {
  return Object.entries(PAGE_KINDS).find(([builtIn]) => builtIn === id)?.[1] ?? PLUGIN;
}
