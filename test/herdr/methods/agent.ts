import * as v from "valibot";
import { STATUSES } from "../server/agent.ts";
import { agentInfo, agentList } from "../server/describe.ts";
import { count, method, ok, text, words } from "../server/method.ts";
import type { Pane } from "../server/pane.ts";
import { notFound, Refusal } from "../server/refusal.ts";
import type { Session } from "../server/session.ts";
import { AGENT_KINDS, foregroundAgent, isAtShell } from "../terminal/detection.ts";
import { shellQuote } from "../terminal/keys.ts";

const ENTER_MS = 300;
const LAUNCH_MS = 30_000;

const Wait = v.object({ timeout_ms: v.nullish(count), until: v.optional(v.array(v.picklist(STATUSES)), []) });

/** A current pane id or an agent's name. Ids from before a move do not count here. */
function agentPane(session: Session, target: string): Pane {
  const found = session.panes.find(({ id, agent }) => agent.present && (id === target || agent.name === target));
  return found ?? notFound("agent", target);
}

function requireRunning({ id, agent, terminal }: Pane) {
  if (agent.kind && agent.kind === foregroundAgent(terminal)) return;
  throw new Refusal("agent_not_ready", `no known agent runs in ${id}`);
}

async function turnEnd({ agent }: Pane, { timeout_ms, until }: v.InferOutput<typeof Wait>) {
  const wanted = until.length > 0 ? until : ["idle", "done", "blocked"];
  const deadline = Date.now() + (timeout_ms ?? Number.POSITIVE_INFINITY);
  const before = agent.changeSeq;
  while (agent.changeSeq === before || !wanted.includes(agent.status)) {
    if (Date.now() > deadline) throw new Refusal("timeout", "the agent's turn did not end in time");
    await Bun.sleep(50);
  }
}

export const agentMethods = {
  "agent.list": method({}, (_, session) => ({ type: "agent_list", agents: agentList(session) })),

  "agent.get": method({ target: text }, ({ target }, session) => ({
    type: "agent_info",
    agent: agentInfo(session, agentPane(session, target)),
  })),

  "agent.start": method(
    { name: text, kind: text, pane_id: text, args: v.optional(words, []), timeout_ms: v.nullish(count) },
    async ({ name, kind, pane_id, args, timeout_ms }, session) => {
      const launchMs = timeout_ms ?? LAUNCH_MS;
      if (!/^[a-z][a-z0-9_-]{0,31}$/.test(name)) throw new Refusal("invalid_agent_name", `bad name: ${name}`);
      if (!AGENT_KINDS.includes(kind)) throw new Refusal("unsupported_agent_kind", `unknown kind: ${kind}`);
      if (/\p{Cc}/u.test(args.join(""))) throw new Refusal("invalid_agent_argument", "control character in args");
      if (launchMs <= 3000 || launchMs > 300_000) throw new Refusal("invalid_agent_timeout", "timeout out of range");
      const pane = session.panes.find(({ id }) => id === pane_id) ?? notFound("agent_pane", pane_id);
      await pane.terminal.wake();
      if (session.panes.some(({ agent }) => agent.name === name)) throw new Refusal("agent_name_taken", `${name} runs`);
      if (pane.agent.present || !isAtShell(pane.terminal)) throw new Refusal("agent_pane_busy", `${pane_id} is in use`);

      const argv = [kind, ...args];
      pane.agent.name = name;
      pane.agent.launch = { kind, deadline: Date.now() + launchMs };
      pane.terminal.type(argv.map(shellQuote).join(" "), ["enter"]);
      return { type: "agent_started", agent: agentInfo(session, pane), argv };
    },
  ),

  "agent.prompt": method({ target: text, text, wait: v.nullish(Wait) }, async (params, session) => {
    if (!params.text) throw new Refusal("empty_agent_prompt", "a prompt needs text");
    const pane = agentPane(session, params.target);
    if (pane.agent.state === "blocked") throw new Refusal("agent_blocked", `${params.target} waits for an answer`);
    if (pane.agent.launch) throw new Refusal("agent_not_ready", `${params.target} is still starting`);
    requireRunning(pane);
    pane.terminal.type(params.text);
    setTimeout(() => pane.terminal.write("\r"), ENTER_MS);
    if (params.wait) await turnEnd(pane, params.wait);
    return { type: "agent_prompted", agent: agentInfo(session, pane) };
  }),

  "agent.send_keys": method({ target: text, keys: words }, ({ target, keys }, session) => {
    const pane = agentPane(session, target);
    requireRunning(pane);
    pane.terminal.type("", keys);
    return ok;
  }),
};
