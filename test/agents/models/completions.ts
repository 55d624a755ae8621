interface Call {
  name: string;
  input: object;
}

/** One reply of the model. `hangs` leaves it unfinished, for a turn that is to be stopped. `refuse` is an error. */
export interface Step {
  reasoning?: string;
  text?: string;
  tool?: Call | Call[];
  hangs?: boolean;
  refuse?: string;
  /** The error says that the day's quota is used up. */
  quota?: boolean;
}

const USAGE = { prompt_tokens: 10, completion_tokens: 10, total_tokens: 20 };

/** Plays OpenAI's streamed chat completions. `script` has the replies to each prompt, in order. */
export function serveCompletions(script: Record<string, Step[]>) {
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { messages, tools } = await request.json();
      const asked = messages.findLastIndex(({ role }) => role === "user");
      const prompt = Object.keys(script).find((words) => JSON.stringify(messages[asked].content).includes(words));
      const replies = messages.slice(asked).filter(({ role }) => role === "assistant").length;
      // A request without tools is for a title or a summary.
      const step = (tools?.length && script[prompt]?.[replies]) || { text: "Scripted" };
      if (step.refuse) return Response.json({ error: { message: step.refuse } }, { status: 400 });
      const body = new ReadableStream({
        start(stream) {
          for (const chunk of chunksOf(step, `call_${messages.length}`))
            stream.enqueue(`data: ${JSON.stringify({ id: "scripted", model: "scripted", choices: [chunk] })}\n\n`);
          if (step.hangs) return;
          stream.enqueue(
            `data: ${JSON.stringify({ id: "scripted", model: "scripted", choices: [], usage: USAGE })}\n\n`,
          );
          stream.enqueue("data: [DONE]\n\n");
          stream.close();
        },
      });
      return new Response(body, { headers: { "Content-Type": "text/event-stream" } });
    },
  });
}

function* chunksOf({ reasoning, text, tool, hangs }: Step, id: string) {
  if (reasoning) yield { index: 0, delta: { role: "assistant", reasoning_content: reasoning } };
  if (text) yield { index: 0, delta: { role: "assistant", content: text } };
  for (const [index, { name, input }] of [tool ?? []].flat().entries()) {
    const call = { index, id: index ? `${id}_${index}` : id, type: "function" };
    const tool_calls = [{ ...call, function: { name, arguments: JSON.stringify(input) } }];
    yield { index: 0, delta: { role: "assistant", tool_calls } };
  }
  if (!hangs) yield { index: 0, delta: {}, finish_reason: tool ? "tool_calls" : "stop" };
}
