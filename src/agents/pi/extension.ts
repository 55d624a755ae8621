/**
 * Runs in pi. A turn is over at `agent_settled`: after `agent_end`, pi may still retry or go on. Before 0.80.4 there is
 * no such event, so the turn is also over if pi is idle soon after `agent_end`.
 */
export const EXTENSION = `
export default function (pi) {
  let reply;
  let working = false;
  const teller = (eventOf) => (given, context) => {
    try {
      const event = eventOf(given, context);
      const { cwd, sessionManager: session } = context;
      if (event) tell({ ...event, cwd, session_id: session.getSessionId(), transcript_path: session.getSessionFile() });
    } catch {}
  };
  const on = (name, eventOf) => pi.on(name, teller(eventOf));

  on("session_start", () => ({ hook_event_name: "SessionStart" }));
  on("agent_start", () => {
    working = true;
    reply = undefined;
    return { hook_event_name: "UserPromptSubmit" };
  });
  on("message_end", ({ message }) => {
    if (message.role === "assistant") reply = message;
  });
  function settle({ aborted }) {
    working = false;
    if (aborted || reply?.stopReason === "aborted") return { hook_event_name: "Interrupt" };
    if (reply?.stopReason === "error") return { hook_event_name: "StopFailure", error: reply.errorMessage };
    const texts = reply?.content.flatMap(({ type, text }) => (type === "text" ? text : []));
    return { hook_event_name: "Stop", last_assistant_message: texts?.join("\\n") };
  }
  on("agent_settled", settle);
  const settleIfIdle = teller((given, context) => working && context.isIdle() && settle(given));
  pi.on("agent_end", (given, context) => void setTimeout(settleIfIdle, 200, given, context));
  // Another extension's dialog. Outside a turn, the person has just opened it themselves.
  on("ui_prompt_start", ({ title }) => working && { hook_event_name: "Notification", message: title });
  on("ui_prompt_end", () => working && { hook_event_name: "PostToolUse" });
  on("session_shutdown", ({ reason }) => reason !== "reload" && { hook_event_name: "SessionEnd" });
  pi.on("session_shutdown", ({ reason }) => (reason === "quit" ? flush() : undefined));
}
`;
