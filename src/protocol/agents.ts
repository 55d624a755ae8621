import type { Environment } from "./paths.ts";

/**
 * The variables that each agent sets for its children; the first match wins. They are here and not in `agents/` because
 * every call reads them. The table there must have the same names, or it does not compile.
 */
const VARIABLES = {
  claude: ["CLAUDECODE"],
  codex: ["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
  opencode: ["OPENCODE"],
  pi: ["PI_CODING_AGENT"],
} satisfies Record<string, string[]>;

export type AgentName = keyof typeof VARIABLES;

export function isAgentName(word = ""): word is AgentName {
  return Object.hasOwn(VARIABLES, word);
}

/** The agent that runs this command. */
export function findAgent(env: Environment): string | undefined {
  for (const [name, variables] of Object.entries(VARIABLES)) {
    for (const variable of variables) if (env[variable]) return name;
  }
  return undefined;
}
