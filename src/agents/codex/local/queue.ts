import { isObject } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { Outbox } from "../../../client/outbox.ts";
import { isAlive } from "../../../client/processes.ts";
import { messageOf } from "../../../protocol/errors.ts";
import type { Environment } from "../../../protocol/paths.ts";
import { brief } from "../../../protocol/text.ts";
import { logOf, terminalHasLeft } from "./threads.ts";

const QUEUE_MS = 20_000;
const UNCLEAR =
  "This Codex or another has begun a new conversation, and ovvi cannot tell which until that has a prompt.";
const STILL = ["Interrupt", "SessionEnd"];

/**
 * Gives a thread that is between turns its next message. Codex runs what is queued even if no terminal shows the
 * thread, and cannot give it back, so a message stays in the outbox until then.
 */
export function queueNextMessage(thread: string, env: Environment, program = "codex"): void {
  const home = homeFolder(env);
  const [outbox, log] = [new Outbox(home), logOf(thread, env)];
  const last = log.lastEvent();
  const pid = Number(last?.pid);
  const event = isObject(last?.event) ? last.event : {};
  // A listener that calls this may not yet have read that the thread was stopped, or has ended.
  if (!last || last.headless || !isAlive(pid) || STILL.includes(String(event.hook_event_name))) return;
  const hasLeft = terminalHasLeft(thread, pid, env);
  if (hasLeft === "yes") {
    log.end();
    return;
  }
  const [message] = outbox.claim("queue", pid, thread);
  if (!message) return;
  const settle = (state: "held" | "unsure" | "returned", why: string): void =>
    void outbox.move(message.id, ["handed"], state, { why });
  if (hasLeft === "maybe") {
    settle("returned", UNCLEAR);
    return;
  }
  try {
    const argv = [program, "queue", `--thread=${thread}`, `--message=${message.text}`];
    const { exitCode, signalCode, stderr } = Bun.spawnSync(argv, { env, timeout: QUEUE_MS });
    const cause = brief(stderr.toString().trim().split("\n").at(-1) ?? "", 300);
    if (signalCode) settle("unsure", "Codex did not say whether it took this.");
    else if (exitCode !== 0) settle("held", `Codex's queue refused this: ${cause}`);
  } catch (error) {
    settle("held", `Codex's queue could not be run: ${messageOf(error)}`);
  }
}
