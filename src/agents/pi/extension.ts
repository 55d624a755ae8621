/** Runs in pi. A turn is over at `agent_settled`: after `agent_end`, pi may still retry or go on. */
export const EXTENSION = `
export default function (pi) {
  let reply;
  let working = false;
  const on = (name, eventOf) =>
    pi.on(name, (given, context) => {
      try {
        const event = eventOf(given, context);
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
  on("agent_settled", ({ aborted }, { model }) => {
    working = false;
    if (aborted || reply?.stopReason === "aborted") return { hook_event_name: "Interrupt" };
    if (reply?.stopReason === "error") return { hook_event_name: "StopFailure", error: reply.errorMessage };
    const texts = reply?.content.flatMap(({ type, text }) => (type === "text" ? text : []));
    const context_window = { context_window_size: model?.contextWindow };
    return { hook_event_name: "Stop", last_assistant_message: texts?.join("\\n"), context_window };
  });
  // Another extension's dialog. Outside a turn, the person has just opened it themselves.
  on("ui_prompt_start", ({ title }) => working && { hook_event_name: "Notification", message: title });
  on("ui_prompt_end", () => working && { hook_event_name: "PostToolUse" });
  on("session_shutdown", ({ reason }) => reason !== "reload" && { hook_event_name: "SessionEnd" });
  pi.on("session_shutdown", ({ reason }) => (reason === "quit" ? flush() : undefined));
  deliverMessages(pi, () => working);
}

/** pi answers nothing to a message, so it has arrived once it is in the conversation and a reply has begun. */
function deliverMessages(pi, isWorking) {
  const [offered, entered] = [[], []];
  let stop;
  pi.on("session_start", (_, context) => {
    stop?.();
    if (!context.hasUI) return;
    stop = listen({
      // While pi compacts between turns, it would throw the message away.
      isReady: () => isWorking() || context.isIdle(),
      sessions: () => [context.sessionManager.getSessionId()],
      offer({ text }, report) {
        offered.push({ text, report });
        pi.sendUserMessage(text, { deliverAs: "steer" });
      },
    });
  });
  pi.on("message_end", ({ message: { role, content } }) => {
    if (role !== "user") return;
    const said = typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\\n");
    const same = offered.findIndex(({ text }) => text === said);
    // The person can send a message from pi's input box together with other words.
    const arrived = same >= 0 ? [offered[same]] : offered.filter(({ text, held }) => held && said.includes(text.trim()));
    for (const one of arrived) entered.push(...offered.splice(offered.indexOf(one), 1));
  });
  pi.on("message_start", ({ message }) => {
    if (message.role !== "assistant") return;
    if (message.stopReason !== "aborted") for (const { report } of entered.splice(0)) report("delivered");
    for (const { report } of entered) report("handed", "pi was stopped before it read this. It goes along with the next prompt.");
  });
  pi.on("agent_settled", (_, { ui }) => {
    const typed = ui.getEditorText?.() ?? "";
    for (const one of offered.filter(({ text, held }) => held && !typed.includes(text.trim())))
      offered.splice(offered.indexOf(one), 1)[0].report("unsure", "It has left pi's input box, and was not sent as it was written.");
    for (const one of offered.filter(({ text, held }) => !held && typed.includes(text.trim()))) {
      one.held = true;
      one.report("handed", "pi was stopped, and has put this into its own input box. Press Enter there to send it.");
    }
  });
  pi.on("session_shutdown", () => stop?.());
}
`;
