import { AGENT_NAMES, adapterNamed } from "../agents/table.ts";
import { leave } from "../client/detached.ts";
import { readInput } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import { defineVerb } from "./verb.ts";

const INPUT_MS = 1000;
const NAMES = AGENT_NAMES.filter((name) => adapterNamed(name)?.hook);

export const hook = defineVerb({
  name: "hook",
  summary: "Turn an agent's event on stdin into a notification; `ovvi setup` has the agent run it",
  args: { agent: { type: "positional", valueHint: NAMES.join("|"), description: "The agent whose event it is" } },
  async run({ agent }, env) {
    const hooks = await adapterNamed(agent)?.hook?.();
    if (!hooks) throw new OvviError("usage", `hook takes ${NAMES.join(" or ")}`);
    const notification = hooks.readHook(await readEvent());
    if (!notification) return 0;
    const { title, body, urgent, cwd } = notification;
    // A hook may lack its agent's variables or inherit another's, and the agent may have removed its working folder.
    leave({ cwd, agent, argv: ["notify", "--", title, body], urgent }, env);
    return 0;
  },
});

async function readEvent(): Promise<string> {
  const input = await Promise.race([readInput(), Bun.sleep(INPUT_MS)]);
  if (!input) throw new OvviError("usage", "stdin did not end within 1 s");
  if (input.length > MAX_INPUT_BYTES) throw new OvviError("usage", "the event is larger than 1 MiB");
  return new TextDecoder().decode(input);
}
