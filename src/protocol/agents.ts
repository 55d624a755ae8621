import type { Environment } from "./paths.ts";

interface AgentVariables {
  /** The variables that the agent sets for its children. */
  sets: string[];
  /** The variable whose value tells two runs of the agent apart. */
  run?: string;
  /** With one of these, a command may have inherited another terminal's pane, which the agent's reporter corrects. */
  inherits?: string[];
}

/** The agents that ovvi knows. This table is here and not in `agents/`, because the client and the sessions read it. */
const AGENTS = {
  claude: { sets: ["CLAUDECODE"], run: "CLAUDE_CODE_SESSION_ID" },
  codex: {
    sets: ["CODEX_THREAD_ID", "CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED"],
    run: "CODEX_THREAD_ID",
    inherits: ["CODEX_SESSION_ID", "CODEX_THREAD_ID"],
  },
  pi: { sets: ["PI_CODING_AGENT"], run: "PI_SESSION_ID" },
  opencode: { sets: ["OPENCODE"], run: "OPENCODE_PID" },
  gemini: { sets: ["GEMINI_CLI"] },
  copilot: { sets: ["COPILOT_CLI"], run: "COPILOT_AGENT_SESSION_ID" },
} satisfies Record<string, AgentVariables>;

export type AgentName = keyof typeof AGENTS;
export const AGENT_NAMES = Object.keys(AGENTS) as readonly AgentName[];

const MAX_CALLER_LENGTH = 200;

export function isAgentName(word = ""): word is AgentName {
  return Object.hasOwn(AGENTS, word);
}

/** Returns the name of the agent that runs this command. The first match wins. */
export function findAgent(env: Environment): string | undefined {
  for (const name of AGENT_NAMES) {
    for (const variable of AGENTS[name].sets) if (env[variable]) return name;
  }
  return undefined;
}

export function mayInheritPane(env: Environment): boolean {
  for (const { inherits = [] } of Object.values<AgentVariables>(AGENTS)) {
    for (const variable of inherits) if (env[variable]) return true;
  }
  return false;
}

/** Any other program can set `OVVI_CALLER` to tell its runs apart. */
function callerVariables(): string[] {
  const variables = ["OVVI_CALLER"];
  for (const { run } of Object.values<AgentVariables>(AGENTS)) if (run) variables.push(run);
  return variables;
}

/** Joins the values of all such variables that are set, because an agent inherits its parent agent's variables. */
export function findCaller(env: Environment): string {
  let caller = "";
  for (const variable of callerVariables()) if (env[variable]) caller += `${env[variable]} `;
  return caller.slice(0, MAX_CALLER_LENGTH).trim();
}

/** Agents that ovvi does not know set `AI_AGENT`. */
function tellingVariables(): string[] {
  return [...Object.values(AGENTS).flatMap(({ sets }) => sets), "AI_AGENT"];
}

/** All the variables by which a program could pass for an agent's child. */
export function agentVariables(): string[] {
  return [...tellingVariables(), ...callerVariables()];
}

/** Names a variable which shows that an agent runs this command. */
export function agentVariable(env: Environment): string | undefined {
  return tellingVariables().find((variable) => env[variable]);
}
