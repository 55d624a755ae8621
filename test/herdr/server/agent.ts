import { type AgentState, foregroundAgent, stateOnScreen } from "../terminal/detection.ts";
import { paneUpdated } from "./describe.ts";
import type { Pane } from "./pane.ts";
import type { Session } from "./session.ts";

/** Least urgent first: a tab or workspace shows its most urgent pane's status. */
export const STATUSES = ["unknown", "idle", "working", "done", "blocked"] as const;
export type Status = (typeof STATUSES)[number];

const SETTLE_MS = 3000;

/** What is known of the agent in one pane. */
export class Agent {
  name: string | undefined;
  /** Set from `agent.start` until the agent is ready. */
  launch: { kind: string; deadline: number } | undefined;
  detected: { kind: string; since: number } | undefined;
  reported: { source: string; kind: string; state: AgentState } | undefined;
  conversation: { source: string; agent: string; kind: "id" | "path"; value: string } | undefined;
  readonly seqs = new Map<string, number>();

  kind: string | undefined;
  state: AgentState = "unknown";
  status: Status = "unknown";
  partingStatus: Status | undefined;
  changeSeq = 0;

  get present() {
    return this.kind !== undefined || this.name !== undefined;
  }
}

/** Looks at the pane's process and screen. A new agent's screen is not trusted until it has settled. */
export function detectAgent(session: Session, pane: Pane) {
  const { agent, terminal } = pane;
  const kind = foregroundAgent(terminal);
  if (kind !== agent.detected?.kind) {
    const left = agent.detected?.kind;
    const named = agent.name !== undefined;
    if (left) {
      // An agent that quits counts as having finished before it counts as gone.
      publishAgent(session, pane, "idle");
      agent.partingStatus = agent.status;
      agent.name = agent.launch = agent.conversation = undefined;
      if (agent.reported?.kind === left) agent.reported = undefined;
    }
    agent.detected = kind ? { kind, since: Date.now() } : undefined;
    publishAgent(session, pane);
    agent.partingStatus = undefined;
    if (named) paneUpdated(session, pane);
  }
  publishAgent(session, pane);

  if (agent.launch?.kind === agent.kind && agent.state === "idle") agent.launch = undefined;
  if (agent.launch && agent.state !== "blocked" && Date.now() > agent.launch.deadline) {
    agent.name = agent.launch = undefined;
  }
}

function currentState(session: Session, { agent, terminal }: Pane): AgentState {
  if (agent.reported) return agent.reported.state;
  const settleMs = Number(session.env.STAND_IN_HERDR_SETTLE_MS ?? SETTLE_MS);
  return agent.detected && Date.now() - agent.detected.since >= settleMs ? stateOnScreen(terminal) : "unknown";
}

/** Brings the pane's agent and status up to date, with an event for each that changed. */
export function publishAgent(session: Session, pane: Pane, state = currentState(session, pane)) {
  const { agent } = pane;
  const kind = agent.reported?.kind ?? agent.detected?.kind;
  const arriving = agent.state === "unknown" && (!agent.reported || kind !== agent.kind);
  const finished = agent.state !== state && !arriving;
  const unseen = state === "idle" && pane.tab !== session.focusedTab && (finished || agent.status === "done");
  const status = unseen ? "done" : state;

  const where = { pane_id: pane.id, workspace_id: pane.tab.workspace.id };
  if (kind !== agent.kind) {
    const change = kind
      ? { agent: kind }
      : { agent: agent.kind, final_status: agent.partingStatus ?? status, released: true };
    session.events.emit("pane_agent_detected", { ...change, ...where });
  }
  if (status !== agent.status) {
    session.events.emit("pane_agent_status_changed", { agent: kind ?? agent.kind, agent_status: status, ...where });
  }
  if (state !== agent.state) agent.changeSeq = ++session.agentChanges;
  Object.assign(agent, { kind, state, status });
}
