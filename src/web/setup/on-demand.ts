import { onDemand } from "../ui/on-demand.tsx";

export const AgentSetup = onDemand<object>(async () => (await import("./agent-setup.tsx")).AgentSetupList);
