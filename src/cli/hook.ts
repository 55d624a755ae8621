import { runHook } from "../client/hook.ts";
import { isAgentName } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { defineVerb } from "./verb.ts";

export const hook = defineVerb({
  name: "hook",
  summary: "Tell the listener of an agent's event on stdin; `ovvi setup` has the agent run it",
  args: {
    agent: { type: "positional", valueHint: "claude|codex|pi|opencode", description: "The agent whose event it is" },
    approvals: { type: "boolean", description: "Have Codex wait for your decision in the window" },
  },
  async run({ agent, approvals = false }, env) {
    if (!isAgentName(agent)) throw new OvviError("usage", "hook takes claude, codex, pi or opencode");
    return runHook({ agent, approvals }, env);
  },
});
