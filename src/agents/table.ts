import type { Agent } from "./agent.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";

export const AGENTS: readonly Agent[] = [claude, codex, pi, opencode];

export function agentNamed(name: string | undefined): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}
