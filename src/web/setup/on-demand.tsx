import type { VNode } from "preact";
import { useModule } from "../ui/use-module.ts";

/** Fetches the list of agents and their setup when it is drawn, since a push's link never needs it. */
export function AgentSetup(): VNode | null {
  const loaded = useModule(true, () => import("./agent-setup.tsx"));
  return loaded ? <loaded.AgentSetupList /> : null;
}
