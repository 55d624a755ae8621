import type { Adapter } from "../adapter.ts";
import { reporter } from "./local/reporter.ts";

export const adapter: Adapter = {
  agent: async () => (await import("./agent.ts")).copilot,
  setup: () => import("./setup.ts"),
  hook: () => import("./hook.ts"),
  usage: () => import("./usage.ts"),
  history: () => import("./history.ts"),
  // An extension could wake an idle Copilot, but it loads one only in its experimental mode.
  channel: {
    kind: "hook",
    advice: (hooked, hasKeys) =>
      hooked
        ? "Start it in tmux or herdr to write to it while it is idle."
        : hasKeys
          ? undefined
          : "Its hook takes over with a conversation's first prompt, if it was started after `ovvi setup copilot --write`.",
    typingChanges: (text) =>
      text.includes("\t") ? "Copilot would turn its tabs into spaces if it were typed." : undefined,
    stalled:
      "Copilot is idle, and ovvi cannot type into its terminal. This follows the next turn that you start there.",
    leavesSilently: true,
  },
  reporter,
  asksForTools: true,
};
