import type { Adapter } from "../adapter.ts";
import { channel } from "./channel.ts";

export const adapter: Adapter = {
  agent: async () => (await import("./agent.ts")).opencode,
  setup: () => import("./setup.ts"),
  hook: () => import("./hook.ts"),
  usage: () => import("./usage.ts"),
  history: () => import("./history.ts"),
  channel,
};
