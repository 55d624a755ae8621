import type { Adapter } from "../adapter.ts";
import { reporter } from "./local/reporter.ts";

export const adapter: Adapter = {
  agent: async () => (await import("./agent.ts")).gemini,
  setup: () => import("./setup.ts"),
  hook: () => import("./hook.ts"),
  usage: () => import("./usage.ts"),
  history: () => import("./history.ts"),
  // A hook's words reach the model as a tool's output, or else the terminal calls the turn blocked and failed.
  channel: {
    kind: "keys",
    advice: (_, hasKeys) =>
      hasKeys ? undefined : "Gemini CLI takes a message only as keys, so start it in tmux or herdr to write to it.",
  },
  reporter,
};
