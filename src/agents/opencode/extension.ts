/**
 * Runs in OpenCode's terminal program. A server plugin would make each start wait for an install from npm, which stalls
 * where there is no network. A subagent's session counts as its parent's. Of the permissions and questions that wait in
 * a session, only the first is reported, because only the first shows in the terminal.
 */
export const EXTENSION = `
const EVENTS = [
  "session.status", "session.error", "session.deleted", "message.updated", "message.part.updated",
  "permission.asked", "permission.replied", "question.asked", "question.replied", "question.rejected",
];

async function tui({ client, event, lifecycle, renderer, route, state }) {
  const sessions = new Map();
  const rootOf = (id, parent = state.session.get(id)?.parentID) => (parent ? rootOf(parent) : id);
  const send = ({ id, cwd }, hook_event_name, fields, signal) =>
    tell({ hook_event_name, session_id: id, cwd, ...fields }, signal);

  // Other terminals can share the server. A new session starts a moment before its page takes the place of home.
  function isHere(id) {
    const { name, params } = route.current;
    return name === "home" || (name === "session" && rootOf(params.sessionID) === id);
  }

  function shownId() {
    const { name, params } = route.current;
    return name === "session" ? rootOf(params.sessionID) : undefined;
  }

  // No event tells of /new or /sessions. A session that still works keeps its row, so that its end is told.
  let shown;
  const looking = setInterval(() => {
    const now = shownId();
    if (now === shown || (!now && route.current.name !== "home")) return;
    if (sessions.has(shown) && !sessions.get(shown).working) end(sessions.get(shown));
    shown = now;
    if (now && !sessions.has(now)) send(begin(now), "SessionStart");
  }, 250);
  looking.unref?.();

  function begin(id) {
    sessions.set(id, { id, cwd: state.session.get(id)?.directory ?? state.path.directory, waiting: [], offered: [] });
    return sessions.get(id);
  }

  async function offer(session) {
    const [{ kind, request, ended }] = session.waiting;
    const fields = { tool_name: request.permission ?? kind, tool_use_id: request.id, tool_input: inputOf(request) };
    const decision = await send(session, "PermissionRequest", fields, ended.signal);
    if (!decision || ended.signal.aborted) return;
    const { verb, body } = JSON.parse(decision);
    await client[kind][verb]({ ...body, requestID: request.id, directory: session.cwd });
  }

  function inputOf({ metadata, patterns, always, questions }) {
    return questions ? { questions } : { ...metadata, patterns, always };
  }

  function withdraw(session) {
    for (const { ended } of session.waiting.splice(0)) ended.abort();
  }

  function end(session) {
    withdraw(session);
    sessions.delete(session.id);
    send(session, "SessionEnd");
  }

  function finish(session) {
    const { error, text, refused } = session;
    session.working = false;
    withdraw(session);
    if (refused || error)
      for (const { report } of session.offered)
        report("handed", "OpenCode's turn ended before it read this. It goes along with the next prompt.");
    if (refused || error?.name === "MessageAbortedError") send(session, "Interrupt");
    else if (error) send(session, "StopFailure", { error: error.data?.message ?? error.name });
    else send(session, "Stop", { last_assistant_message: text, context_window: { context_window_size: session.size } });
  }

  // A message has arrived once the model is asked for a reply to it, or to a later one. Ids sort by time.
  function noteReply(session, { role, parentID, providerID, modelID }) {
    if (role === "assistant")
      session.size = state.provider?.find(({ id }) => id === providerID)?.models?.[modelID]?.limit?.context;
    const arrived = session.offered.filter(({ id }) => role === "assistant" && id && id <= parentID);
    session.offered = session.offered.filter((one) => !arrived.includes(one));
    for (const { report } of arrived) report("delivered");
  }

  // OpenCode tells a plugin the mode of each prompt, but not one that Tab has chosen since, which only its box shows.
  function showsPlan() {
    const labels = [];
    const collect = (node) => {
      if (typeof node.plainText === "string") labels.push(node.plainText.trim());
      for (const child of node.getChildren?.() ?? []) collect(child);
    };
    collect(renderer.root);
    return labels.some((label, at) => label === "Plan" && labels.slice(at + 1, at + 3).includes("·"));
  }

  async function deliver({ text, session: id }, report) {
    const session = sessions.get(id);
    if (!session || shownId() !== id) return report("returned", "OpenCode's terminal shows another conversation.");
    const one = { text, report };
    try {
      const { data = [] } = await client.session.messages({ sessionID: id, directory: session.cwd, limit: 1 });
      const last = state.session.messages(id).findLast(({ role }) => role === "user") ?? data[0]?.info;
      // With no agent, the message would run as Build, which edits files.
      const agent = showsPlan() ? "plan" : last.agent;
      const { model: { variant, ...model } = { providerID: last.providerID, modelID: last.modelID } } = last;
      session.offered.push(one);
      const body = { sessionID: id, directory: session.cwd, agent, model, variant, parts: [{ type: "text", text }] };
      const { error } = await client.session.promptAsync(body);
      if (error) report("returned", \`OpenCode refused it: \${error.data?.message ?? error.name}\`);
    } catch (error) {
      report(session.offered.includes(one) ? "unsure" : "returned", \`OpenCode failed to take it: \${error.message}\`);
    }
  }

  async function hear(type, given) {
    const own = given.sessionID ?? given.part?.sessionID ?? given.info?.sessionID;
    if (!own) return;
    const id = rootOf(own);
    if (!sessions.has(id)) {
      if (!isHere(id) || type === "message.updated") return;
      begin(id);
    }
    const session = sessions.get(id);
    const [, kind, step] = /^(permission|question)\\.(asked|replied|rejected)$/.exec(type) ?? [];
    if (step === "asked") {
      if (session.waiting.push({ kind, request: given, ended: new AbortController() }) === 1) await offer(session);
    } else if (step) {
      const at = session.waiting.findIndex(({ request }) => request.id === given.requestID);
      if (at >= 0) session.waiting.splice(at, 1)[0].ended.abort();
      session.refused = step === "rejected" || given.reply === "reject";
      if (at !== 0) return;
      send(session, "PostToolUse", { tool_use_id: given.requestID });
      if (session.waiting.length > 0) await offer(session);
    } else if (own !== id) return;
    else if (type === "session.deleted") end(session);
    else if (type === "message.updated") noteReply(session, given.info);
    else if (type === "session.error") session.error = given.error;
    else if (type === "message.part.updated" && given.part.type === "text") {
      const { text, time, messageID } = given.part;
      if (time?.end) Object.assign(session, { text, refused: false, error: undefined });
      else if (!time && !session.offered.some((one) => one.id === messageID))
        Object.assign(session.offered.find((one) => !one.id && one.text === text) ?? {}, { id: messageID });
    } else if (type === "session.status") {
      const idle = given.status.type === "idle";
      if (idle && session.working) finish(session);
      else if (!idle && !session.working) {
        Object.assign(session, { working: true, text: "", refused: false, error: undefined });
        send(session, "UserPromptSubmit");
      }
    }
  }

  for (const type of EVENTS) event.on(type, ({ properties }) => void hear(type, properties).catch(() => {}));
  const stop = listen({ isReady: () => true, sessions: () => [], offer: deliver });
  lifecycle.onDispose(() => {
    stop();
    clearInterval(looking);
    for (const session of sessions.values()) end(session);
    return flush();
  });
}

export default { id: "ovvi.hook", tui };
`;
