import * as v from "valibot";
import { type Agent, detectAgent, publishAgent } from "../server/agent.ts";
import { count, maybeText, method, ok, text } from "../server/method.ts";
import { Refusal } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";
import { AGENT_KINDS } from "../terminal/detection.ts";

const Report = v.object({
  pane_id: text,
  source: text,
  agent: text,
  seq: v.nullish(count),
  agent_session_id: maybeText,
  agent_session_path: maybeText,
});
type Report = v.InferOutput<typeof Report>;

/** For each agent, the values of `session_start_source` that replace a conversation already named. */
const REPLACING: Record<string, string[]> = {
  claude: ["clear", "resume", "compact"],
  codex: ["startup", "clear", "resume", "compact"],
  pi: ["new", "resume", "fork"],
  opencode: ["select"],
};

function isOfficial({ source, agent }: Report) {
  return source === `herdr:${agent}` && AGENT_KINDS.includes(agent);
}

/** herdr takes these agents' state from its hooks, and that of the others from the screen. */
function isHooked(report: Report) {
  return isOfficial(report) && (report.agent === "pi" || report.agent === "opencode");
}

/** A report that is stale, names another agent than the running one, or is not from the owner, is dropped with an ok. */
function accept(session: Session, report: Report, apply: (agent: Agent) => void) {
  const pane = session.pane(report.pane_id);
  const { agent } = pane;
  const { source, seq } = report;
  if (!report.agent.trim()) throw new Refusal("invalid_agent", "an agent needs a name");
  detectAgent(session, pane);
  if (seq != null && seq <= (agent.seqs.get(source) ?? -1)) return ok;
  if (agent.detected && agent.detected.kind !== report.agent && AGENT_KINDS.includes(report.agent)) return ok;
  if (agent.conversation && agent.conversation.source !== source) return ok;
  if (seq != null) agent.seqs.set(source, seq);
  apply(agent);
  publishAgent(session, pane);
  return ok;
}

function pinConversation(agent: Agent, report: Report, why = "") {
  if (!isOfficial(report)) return;
  if (agent.conversation && !REPLACING[report.agent]?.includes(why)) return;
  const announced = why === "select" || (why !== "" && report.seq != null);
  if (isHooked(report) && !agent.conversation && !(agent.detected && announced)) return;
  const path = report.agent === "pi" && report.agent_session_path?.startsWith("/") && report.agent_session_path;
  const value = path || report.agent_session_id;
  if (value) agent.conversation = { source: report.source, agent: report.agent, kind: path ? "path" : "id", value };
}

export const reportMethods = {
  "pane.report_agent": method(
    { ...Report.entries, state: v.picklist(["idle", "working", "blocked", "unknown"]) },
    (report, session) =>
      accept(session, report, (agent) => {
        if (isOfficial(report) && !isHooked(report)) return pinConversation(agent, report);
        if (isHooked(report) && !agent.conversation) return;
        agent.reported = { source: report.source, kind: report.agent, state: report.state };
      }),
  ),

  "pane.report_agent_session": method({ ...Report.entries, session_start_source: maybeText }, (report, session) =>
    accept(session, report, (agent) => pinConversation(agent, report, report.session_start_source ?? "")),
  ),

  "pane.release_agent": method(Report.entries, (report, session) =>
    accept(session, report, (agent) => {
      if (agent.reported?.source === report.source && agent.reported.kind === report.agent) agent.reported = undefined;
    }),
  ),
};
