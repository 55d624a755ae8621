import type { AgentView } from "../../agents/view.ts";

/** Says which program the agent is and where it runs, such as `claude on devbox`. */
export function programWords({ program, confined }: AgentView, machine: string | undefined): string {
  return `${program}${confined ? " in a sandbox" : ""}${machine ? ` on ${machine}` : ""}`;
}

/** Says how full the agent's context is. Without the context's size, only its tokens are known. */
export function contextWords({ context }: AgentView): string | undefined {
  if (!context) return undefined;
  if (context.size) return `${Math.round((100 * context.used) / context.size)}% of context`;
  return `${context.used.toLocaleString("en", { notation: "compact" })} tokens of context`;
}
