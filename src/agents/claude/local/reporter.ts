import { stringOrEmpty } from "../../../client/hook-input.ts";
import { homeFolder } from "../../../client/host.ts";
import { Outbox } from "../../../client/outbox.ts";
import { callerPid } from "../../../client/processes.ts";
import type { Reporter } from "../../../client/reporter.ts";

export const reporter: Reporter = {
  translate: (event) => (event.notification_type === "auth_success" ? undefined : event),
  sender: (_, env) => ({
    pid: callerPid(),
    env,
    headless: (env.CLAUDE_CODE_ENTRYPOINT ?? "cli") !== "cli" || undefined,
  }),
  hidesDialog: ({ sub, headless }) => Boolean(sub || headless),
  /** Claude keeps what its mod has queued through a `/clear`, and only this hook runs before the text enters. */
  before({ pid = 0 }, { hook_event_name: name, session_id: session, prompt }, env) {
    if (name !== "UserPromptSubmit" || !new Outbox(homeFolder(env)).intercept(pid, stringOrEmpty(session), prompt))
      return undefined;
    return `${JSON.stringify({ decision: "block", reason: "ovvi has taken back a message for the last conversation." })}\n`;
  },
};
