/** One thing that the model says or does. A `call` takes JSON arguments, or free text for a custom tool. */
export type Step = { think: string } | { say: string } | { call: string; input: object | string };

/** `"hang"` leaves the request open, for a turn that is to be stopped. `refuse` is an HTTP error. */
export type Reply = Step[] | "hang" | { refuse: string };

/** Each prompt's replies, one for each request of its turn. Any other request, as for a title, gets "Done." */
export type Script = Record<string, Reply[]>;

const USAGE = { input_tokens: 10, output_tokens: 10, total_tokens: 20, input_tokens_details: { cached_tokens: 0 } };

/** A model server on loopback that speaks OpenAI's streaming Responses API. Use it with `await using`. */
export function serveResponses(script: Script) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      if (request.method !== "POST" || !request.url.endsWith("/responses")) return new Response("", { status: 404 });
      const body = await request.json();
      requests.push(body);
      const reply = replyTo(body.input, script);
      if (reply === "hang") return new Promise<Response>(() => {});
      if ("refuse" in reply) return Response.json({ error: { message: reply.refuse } }, { status: 400 });
      const events = eventsOf(reply, body.model).map(
        (event, sequence_number) => `event: ${event.type}\ndata: ${JSON.stringify({ ...event, sequence_number })}\n\n`,
      );
      return new Response(events.join(""), { headers: { "Content-Type": "text/event-stream" } });
    },
  });
  return { url: `http://127.0.0.1:${server.port}/v1`, requests, [Symbol.asyncDispose]: () => server.stop(true) };
}

/** By the last scripted prompt, and the number of tool results since. So a reply has at most one call. */
function replyTo(input, script: Script): Reply {
  let results = 0;
  for (const { type, role, content } of input.toReversed()) {
    if (type?.endsWith("call_output")) results++;
    if (role !== "user") continue;
    const text = typeof content === "string" ? content : content.at(-1)?.text;
    if (Object.hasOwn(script, text)) return script[text][results] ?? [{ say: "Done." }];
  }
  return [{ say: "Done." }];
}

function eventsOf(steps: Step[], model: string) {
  const response = { id: idOf("resp"), object: "response", created_at: 0, model };
  const outputs = steps.map(outputOf);
  const output = outputs.map(({ item }) => item);
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
    ...outputs.flatMap(({ item, empty, growth }, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty, status: "in_progress" } },
      ...growth.map((event) => ({ ...event, output_index, item_id: item.id })),
      { type: "response.output_item.done", output_index, item: { ...item, status: "completed" } },
    ]),
    { type: "response.completed", response: { ...response, status: "completed", output, usage: USAGE } },
  ];
}

/** The finished item, the fields that it lacks at first, and the events that fill them. */
function outputOf(step: Step) {
  if ("think" in step) {
    const part = { type: "summary_text", text: step.think };
    return {
      item: { type: "reasoning", id: idOf("rs"), summary: [part] },
      empty: { summary: [] },
      growth: [
        { type: "response.reasoning_summary_part.added", summary_index: 0, part: { ...part, text: "" } },
        { type: "response.reasoning_summary_text.delta", summary_index: 0, delta: step.think },
        { type: "response.reasoning_summary_part.done", summary_index: 0, part },
      ],
    };
  }
  if ("say" in step) {
    const part = { type: "output_text", text: step.say, annotations: [] };
    return {
      item: { type: "message", id: idOf("msg"), role: "assistant", content: [part] },
      empty: { content: [] },
      growth: [
        { type: "response.content_part.added", content_index: 0, part: { ...part, text: "" } },
        { type: "response.output_text.delta", content_index: 0, delta: step.say },
      ],
    };
  }
  const call = { call_id: idOf("call"), name: step.call };
  if (typeof step.input === "string")
    return { item: { type: "custom_tool_call", id: idOf("ctc"), ...call, input: step.input }, empty: {}, growth: [] };
  const delta = JSON.stringify(step.input);
  return {
    item: { type: "function_call", id: idOf("fc"), ...call, arguments: delta },
    empty: { arguments: "" },
    growth: [{ type: "response.function_call_arguments.delta", delta }],
  };
}

function idOf(prefix: string) {
  return `${prefix}_${crypto.randomUUID().slice(0, 8)}`;
}
