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

/** Returns the name of the agent that runs this command. */
export function findAgent(env: Environment): string | undefined {
  for (const [name, variables] of Object.entries(VARIABLES)) {
    for (const variable of variables) if (env[variable]) return name;
  }
  return undefined;
}

/** These variables tell two runs of one agent apart. Any other program can set `OVVI_CALLER` to do the same. */
const CALLER_VARIABLES = ["OVVI_CALLER", "CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "OPENCODE_PID", "PI_SESSION_ID"];
const MAX_CALLER_LENGTH = 200;

/** Joins the values of all such variables that are set, because an agent inherits its parent agent's variables. */
export function findCaller(env: Environment): string {
  let caller = "";
  for (const variable of CALLER_VARIABLES) if (env[variable]) caller += `${env[variable]} `;
  return caller.slice(0, MAX_CALLER_LENGTH).trim();
}

/** Agents that ovvi does not know set `AI_AGENT`. */
function tellingVariables(): string[] {
  return [...Object.values(VARIABLES).flat(), "AI_AGENT"];
}

/** All the variables by which a program could pass for an agent's child. */
export function agentVariables(): string[] {
  return [...tellingVariables(), ...CALLER_VARIABLES];
}

/** Names a variable which shows that an agent runs this command. */
export function agentVariable(env: Environment): string | undefined {
  return tellingVariables().find((variable) => env[variable]);
}
