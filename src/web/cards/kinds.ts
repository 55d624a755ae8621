import type { BuiltInKindId } from "../../cards/kinds.ts";
import { ICON_STROKES } from "../ui/icon.tsx";
import type { PaneComponent } from "../ui/pane-props.ts";

/** A component is fetched when it is first used. */
export type LoadComponent = () => Promise<PaneComponent>;

interface PageKind {
  /** Strokes on a grid of 16. */
  icon: string;
  load: LoadComponent;
  /** Its component stays when the card's argument changes. */
  followsArg?: boolean;
  /** The listener serves all that it needs to a device of the scope `answer`. */
  onAnswerDevices?: boolean;
}

const PAGE_KINDS: Record<BuiltInKindId, PageKind> = {
  browser: {
    icon: "M8 2a6 6 0 100 12A6 6 0 008 2zM2 8h12M8 2c-3 3-3 9 0 12M8 2c3 3 3 9 0 12",
    load: async () => (await import("./browser/browser.tsx")).Browser,
  },
  explorer: {
    icon: ICON_STROKES.file,
    load: async () => (await import("./explorer/explorer.tsx")).Explorer,
    onAnswerDevices: true,
  },
  git: {
    icon: "M8 2.5v6M5 5.5h6M5 12.5h6",
    load: async () => (await import("./git/git.tsx")).Git,
    onAnswerDevices: true,
  },
};

const PLUGIN: PageKind = {
  icon: ICON_STROKES.plugin,
  load: async () => (await import("./plugin/plugin.tsx")).PluginCard,
  followsArg: true,
};

/** Any kind that is not built in is a plugin's. */
export function pageKind(id: string): PageKind {
  return Object.entries(PAGE_KINDS).find(([builtIn]) => builtIn === id)?.[1] ?? PLUGIN;
}
