/** Runs in pi. A turn is over at `agent_settled`: after `agent_end`, pi may still retry or go on. */
export const EXTENSION = `
export default function (pi) {
  let reply;
  let working = false;
  const on = (name, eventOf) =>
    pi.on(name, (given, context) => {
      try {
        const event = eventOf(given);
        const { cwd, sessionManager: session } = context;
        if (event) tell({ ...event, cwd, session_id: session.getSessionId(), transcript_path: session.getSessionFile() });
      } catch {}
    });

  on("session_start", () => ({ hook_event_name: "SessionStart" }));
  on("agent_start", () => {
    working = true;
    reply = undefined;
    return { hook_event_name: "UserPromptSubmit" };
  });
  on("message_end", ({ message }) => {
    if (message.role === "assistant") reply = message;
  });
  on("agent_settled", ({ aborted }) => {
    working = false;
    if (aborted || reply?.stopReason === "aborted") return { hook_event_name: "Interrupt" };
    if (reply?.stopReason === "error") return { hook_event_name: "StopFailure", error: reply.errorMessage };
    const texts = reply?.content.flatMap(({ type, text }) => (type === "text" ? text : []));
    return { hook_event_name: "Stop", last_assistant_message: texts?.join("\\n") };
  });
  // Another extension's dialog. Outside a turn, the person has just opened it themselves.
  on("ui_prompt_start", ({ title }) => working && { hook_event_name: "Notification", message: title });
  on("ui_prompt_end", () => working && { hook_event_name: "PostToolUse" });
  on("session_shutdown", ({ reason }) => reason !== "reload" && { hook_event_name: "SessionEnd" });
  pi.on("session_shutdown", ({ reason }) => (reason === "quit" ? flush() : undefined));
}
`;
