export type Block = { thinking: string } | { text: string } | { tool: string; input: object };

/** For each prompt, the model's replies: the first to the prompt, and one more to each round of tool results. */
export type Script = Record<string, (Block[] | ((conversation: string) => Block[]))[]>;

/** The latest prompt that the script knows decides. A request without tools is the agent's own, such as for a title. */
function replyTo({ messages, tools }, script: Script): Block[] {
  let round = 0;
  for (const { role, content } of tools?.length ? messages.toReversed() : []) {
    if (role === "assistant") round++;
    if (role !== "user") continue;
    const texts = typeof content === "string" ? [content] : content.map(({ text }) => text ?? "");
    const prompt = texts.findLast((text) => Object.hasOwn(script, text.trim()))?.trim();
    if (!prompt) continue;
    const reply = script[prompt][round] ?? [{ text: "Nothing more." }];
    return Array.isArray(reply) ? reply : reply(JSON.stringify(messages));
  }
  return [{ text: "A summary." }];
}

/** A block as it opens, and then its deltas. */
function partsOf(block: Block): object[] {
  if ("text" in block)
    return [
      { type: "text", text: "" },
      { type: "text_delta", text: block.text },
    ];
  if ("thinking" in block)
    return [
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking: block.thinking },
      { type: "signature_delta", signature: "c2lnbmVk" },
    ];
  return [
    { type: "tool_use", id: `toolu_${crypto.randomUUID().slice(0, 8)}`, name: block.tool, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
  ];
}

function* eventsOf(blocks: Block[], model: string) {
  const usage = { input_tokens: 10, output_tokens: 10 };
  const id = `msg_${crypto.randomUUID().slice(0, 8)}`;
  yield { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } };
  for (const [index, block] of blocks.entries()) {
    const [content_block, ...deltas] = partsOf(block);
    yield { type: "content_block_start", index, content_block };
    for (const delta of deltas) yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  const stop_reason = blocks.some((block) => "tool" in block) ? "tool_use" : "end_turn";
  yield { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage };
  yield { type: "message_stop" };
}

/** Serves Anthropic's streaming messages API on loopback. A prompt whose reply is empty is refused with a 400. */
export function anthropicModel(script: Script) {
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      if (!new URL(request.url).pathname.endsWith("/messages")) return new Response(null, { status: 404 });
      const asked = await request.json();
      const blocks = replyTo(asked, script);
      const error = { type: "invalid_request_error", message: "The model refuses." };
      if (blocks.length === 0) return Response.json({ type: "error", error }, { status: 400 });
      const events = [...eventsOf(blocks, asked.model)];
      return new Response(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""), {
        headers: { "Content-Type": "text/event-stream" },
      });
    },
  });
}
