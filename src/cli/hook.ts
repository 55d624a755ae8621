import { notificationOf } from "../agents/hook-event.ts";
import { leave } from "../client/detached.ts";
import { readInput } from "../client/stdio.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";
import type { Environment } from "../protocol/paths.ts";
import { defineVerb } from "./verb.ts";

const INPUT_MS = 1000;

/** `marks` name the sender: a hook may lack its agent's variables, or inherit another's. */
const AGENTS = new Map<string, { name: string; marks: Environment }>([
  ["claude", { name: "Claude", marks: { CLAUDECODE: "1" } }],
  ["codex", { name: "Codex", marks: { CLAUDECODE: undefined, CODEX_THREAD_ID: "hook" } }],
]);

export const hook = defineVerb({
  name: "hook",
  summary: "Turn an agent's event on stdin into a notification; `ovvi setup` has the agent run it",
  args: { agent: { type: "positional", valueHint: "claude|codex", description: "The agent whose event it is" } },
  async run(args, env) {
    const agent = AGENTS.get(args.agent ?? "");
    if (!agent) throw new OvviError("usage", "hook takes claude or codex");
    const news = notificationOf(agent.name, await readEvent());
    // Not the working folder, which the agent may have removed.
    if (news) leave({ cwd: "/", argv: ["notify", "--", news.title, news.body] }, { ...env, ...agent.marks });
    return 0;
  },
});

async function readEvent(): Promise<string> {
  const input = await Promise.race([readInput(), Bun.sleep(INPUT_MS)]);
  if (!input) throw new OvviError("usage", "stdin did not end within 1 s");
  if (input.length > MAX_INPUT_BYTES) throw new OvviError("usage", "the event is larger than 1 MiB");
  return new TextDecoder().decode(input);
}
