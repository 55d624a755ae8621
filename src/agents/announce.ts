import { posix } from "node:path";
import { pause } from "../async/abort.ts";
import type { Notification } from "../attention/notification.ts";
import { brief } from "../protocol/text.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord, AgentState } from "../store/agents.ts";
import type { Windows } from "../view/windows.ts";

const [BODY_LENGTH, PROJECT_LENGTH] = [200, 40];
/** How long to wait for the multiplexer's answer. A slow multiplexer must not delay the notification. */
const ASKING_MS = 300;

const VERBS: Partial<Record<AgentState, string>> = { needs_you: "needs you", done: "finished", failed: "failed" };

/** Returns a title such as `Claude finished in shop`, or undefined if the state is not worth a notification. */
export function agentHeadline({ title, state, cwd }: AgentRecord): string | undefined {
  const project = brief(posix.basename(cwd), PROJECT_LENGTH);
  return VERBS[state] && `${title} ${VERBS[state]}${project && ` in ${project}`}`;
}

/** Each agent has a rate limit of its own, and its next notification replaces this one. */
export function agentNotification(agent: AgentRecord, title: string): Notification {
  const { key, sender, state, text, since } = agent;
  const at = agent.at ?? { machine: agent.machine, session: sender.session, pane: sender.pane };
  const [body, time] = [brief(text, BODY_LENGTH), new Date(since).toISOString()];
  return { reason: "report", sender, key, topic: key, at, title, body, time, urgent: state === "needs_you" };
}

/** Whether the person is typing in the agent's pane, in a window or in their own terminal. */
export async function isAttended({ at }: AgentRecord, windows: Windows, sessionIndex: SessionIndex): Promise<boolean> {
  if (!at) return false;
  if (windows.typingIn(at)) return true;
  const asked = sessionIndex
    .session(at)
    ?.isAttended?.(at.pane)
    .catch(() => false);
  return asked ? Promise.race([asked, pause(ASKING_MS).then(() => false)]) : false;
}
