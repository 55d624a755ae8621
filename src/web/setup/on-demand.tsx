import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { useModule } from "../ui/use-module.ts";

/** Fetches the list of agents and their setup when it is drawn, since a push's link never needs it. */
export function AgentSetup(): VNode | null {
  const [fault] = useErrorBoundary();
  return fault ? <p>The list of agents did not load. Reload the page to try again.</p> : <Loaded />;
}

function Loaded(): VNode | null {
  const loaded = useModule(true, () => import("./agent-setup.tsx"));
  return loaded ? <loaded.AgentSetupList /> : null;
}
