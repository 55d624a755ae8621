import { runOn } from "../../machine/run.ts";
import { logName } from "../../protocol/agent-log.ts";
import { OvviError } from "../../protocol/errors.ts";
import { binFolder } from "../../protocol/paths.ts";
import { brief } from "../../protocol/text.ts";
import type { OwnChannel } from "../own-channel.ts";
import { codexHomeOf } from "./home.ts";

const FEED_MS = 30_000;
/** Linux refuses a longer argument. */
const MAX_BYTES = 120 * 1024;
/** A version manager keeps Node beside Codex, in a folder that only an interactive shell has on its PATH. */
const FEED = `PATH="$(dirname "$1"):$PATH" exec "${binFolder("$HOME")}/ovvi" outbox queue "$0" "$1"`;

export const channel: OwnChannel = {
  kind: "queue",
  advice: (hooked) =>
    hooked
      ? "ovvi cannot tell whether a terminal still shows this conversation. It can if you start Codex with --no-daemon."
      : "It gets its queue with a conversation's first prompt, if it was started after `ovvi setup codex --write`.",
  refuses: (text) => (Buffer.byteLength(text) > MAX_BYTES ? "Codex's queue takes at most 120 KiB." : undefined),
  queue: {
    stalled:
      "Codex was stopped, and its queue stands still. This follows the next prompt that is typed in its terminal.",
    end(machine, { program, session, cwd, conversation }) {
      const event = { hook_event_name: "SessionEnd", session_id: session, cwd, transcript_path: conversation };
      const log = { mailbox: "rpc", name: logName(program, session) } as const;
      return machine.agents.append({ log, line: { id: crypto.randomUUID(), turns: true, program, event } });
    },
    async feed(machine, { session, conversation }) {
      const [program, home] = [await machine.process.which({ program: "codex" }), codexHomeOf(conversation)];
      const argv = ["sh", "-c", FEED, session, program ?? "codex"];
      const run = { argv, env: home?.startsWith("/") ? { CODEX_HOME: home } : undefined, limit: 64 * 1024 };
      const { code, stderr } = await runOn(machine, run, AbortSignal.timeout(FEED_MS));
      if (code !== 0) throw new OvviError("failed", `Codex's queue cannot be reached: ${brief(stderr, 300)}`);
    },
  },
};
