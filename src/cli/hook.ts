import { ADAPTERS } from "../agents/table.ts";
import { runHook } from "../client/hook.ts";
import { AGENT_NAMES, isAgentName } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { defineVerb } from "./verb.ts";

export const hook = defineVerb({
  name: "hook",
  summary: "Tell the listener of an agent's event on stdin; `ovvi setup` has the agent run it",
  args: {
    agent: { type: "positional", valueHint: AGENT_NAMES.join("|"), description: "The agent whose event it is" },
    approvals: {
      type: "boolean",
      description: "Wait for your decision in the window, also if that hides the agent's dialog",
    },
  },
  async run({ agent, approvals = false }, env) {
    if (!isAgentName(agent)) throw new OvviError("usage", `hook takes one of ${AGENT_NAMES.join(", ")}`);
    return runHook({ agent, approvals, reporter: ADAPTERS[agent].reporter }, env);
  },
});
