import { posix } from "node:path";
import { pause } from "../async/abort.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { Notification } from "../attention/notification.ts";
import type { Notifier } from "../attention/notifier.ts";
import { itemSubject, requestKey, type Subject } from "../attention/subject.ts";
import type { AgentState } from "../protocol/agent-state.ts";
import { brief, printable, shorten } from "../protocol/text.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { Windows } from "../view/windows.ts";
import { withName } from "./naming.ts";
import type { HooksTable } from "./progress.ts";
import type { Agents } from "./registry.ts";

const [BODY_LENGTH, PROJECT_LENGTH] = [200, 40];
/** How long to wait for the multiplexer's answer. A slow multiplexer must not delay the notification. */
const ASKING_MS = 300;

const VERBS: Partial<Record<AgentState, string>> = { needs_you: "needs you", done: "finished", failed: "failed" };
/** Any other kind of item has a title that says what is asked, and keeps it. */
const ITEM_VERBS: Partial<Record<PendingItem["kind"], string>> = {
  permission: "needs you",
  question: "asks",
  review: "asks for a review",
};

interface AnnounceContext {
  agents: Agents;
  table: HooksTable;
  windows: Windows;
  sessionIndex: SessionIndex;
}

/** Returns a title such as `Claude finished in shop`. */
export function agentHeadline(program: string, state: AgentState, cwd: string): string {
  const project = brief(posix.basename(cwd), PROJECT_LENGTH);
  return `${program} ${VERBS[state]}${project && ` in ${project}`}`;
}

/** Each agent has a rate limit of its own, and its next notification replaces the last. */
export function agentSubjects(machine: string, context: AnnounceContext): Subject[] {
  return context.agents.hookedOn(machine).flatMap(({ id: agentId, record, happenings, log }) =>
    happenings.flatMap(({ id, state, text, since, told }): Subject | [] => {
      if (!VERBS[state] || record.seen || (told && state !== "needs_you")) return [];
      const { sender, program, cwd } = record;
      const key = requestKey({ mailbox: log?.mailbox, id });
      const notification = {
        reason: "report",
        sender: { ...sender, agentId },
        key: agentId,
        topic: agentId,
        request: key,
        at: record.at ?? { machine, session: sender.session, pane: sender.pane },
        title: agentHeadline(context.table.get(program)?.title ?? program, state, cwd),
        body: brief(text, BODY_LENGTH),
        time: new Date(since).toISOString(),
        urgent: state === "needs_you",
      } as const;
      async function isAttended(): Promise<boolean> {
        const attended = await isTypingIn(record, context);
        if (attended && context.agents.hooked(agentId)?.record.since === since) void context.agents.markSeen(agentId);
        return attended;
      }
      async function worded(): Promise<Notification> {
        // What an agent needs the person for is often a command, in which every character counts.
        const body = state === "needs_you" ? notification.body : await lastWords(text);
        return withName({ ...notification, body }, context.agents, VERBS[state]);
      }
      return { key, since, notification, told, isAttended, worded };
    }),
  );
}

export function namedItemSubject(item: PendingItem, agents: Agents): Subject {
  const subject = itemSubject(item);
  return { ...subject, worded: () => withName(subject.notification, agents, ITEM_VERBS[item.kind]) };
}

async function lastWords(markdown: string): Promise<string> {
  const { plainWords } = await import("../markdown/plain.ts");
  return shorten(printable(plainWords(markdown).trim()), BODY_LENGTH);
}

/** Takes back an agent's notification once it is out of date. That an agent has finished is still news after it quits. */
export function withdrawOldNews(agents: Agents, notifier: Notifier, signal: AbortSignal): void {
  let before = new Map<string, { id: string; state: AgentState } | undefined>();
  agents.changes.listen(() => {
    const now = new Map(
      agents.hookedOn().map(({ id, record, happenings }) => [id, record.seen ? undefined : happenings[0]]),
    );
    for (const [id, was] of before) {
      const isOver = now.has(id) ? now.get(id)?.id !== was?.id : was?.state === "needs_you";
      if (was && isOver) notifier.withdraw(id);
    }
    before = now;
  }, signal);
}

/** Whether the person is typing in the agent's pane, in a window or in their own terminal. */
async function isTypingIn({ at }: AgentRecord, { windows, sessionIndex }: AnnounceContext): Promise<boolean> {
  if (!at) return false;
  if (windows.typingIn(at)) return true;
  const asked = sessionIndex
    .session(at)
    ?.isAttended?.(at.pane)
    .catch(() => false);
  return asked ? Promise.race([asked, pause(ASKING_MS).then(() => false)]) : false;
}
