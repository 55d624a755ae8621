import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { binFolder } from "../../protocol/paths.ts";
import { brief } from "../../protocol/text.ts";
import type { AgentFacts } from "../../store/agents.ts";
import { codexHomeOf } from "./home.ts";

const FEED_MS = 30_000;
/** A version manager keeps Node beside Codex, in a folder that only an interactive shell has on its PATH. */
const FEED = `PATH="$(dirname "$1"):$PATH" exec "${binFolder("$HOME")}/ovvi" outbox queue codex "$0" "$1"`;

/** Has the agent's own machine give Codex's queue its next message. */
export async function feedQueue(machine: Machine, { session, conversation }: AgentFacts): Promise<void> {
  const [program, home] = [await machine.process.which({ program: "codex" }), codexHomeOf(conversation)];
  const argv = ["sh", "-c", FEED, session, program ?? "codex"];
  const run = { argv, env: home?.startsWith("/") ? { CODEX_HOME: home } : undefined, limit: 64 * 1024 };
  const { code, stderr } = await runOn(machine, run, AbortSignal.timeout(FEED_MS));
  if (code !== 0) throw new OvviError("failed", `Codex's queue cannot be reached: ${brief(stderr, 300)}`);
}
