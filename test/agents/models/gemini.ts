import type { Step } from "./completions.ts";

const QUOTA = { "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations: [{ quotaId: "RequestsPerDay" }] };
const USAGE = { promptTokenCount: 1200, candidatesTokenCount: 34, totalTokenCount: 1234 };

/** Plays Gemini's `streamGenerateContent`. `script` has the replies to each prompt, in order. */
export function serveGemini(script: Record<string, Step[]>) {
  return Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request) {
      const { contents = [], tools } = await request.json();
      if (request.url.includes(":countTokens")) return Response.json({ totalTokens: 10 });
      const asked = contents.findLastIndex(({ role, parts }) => role === "user" && parts.some(({ text }) => text));
      const said = contents[asked]?.parts.findLast(({ text }) => text).text ?? "";
      const prompt = Object.keys(script).find((words) => said.includes(words));
      const replies = contents.slice(asked).filter(({ role }) => role === "model").length;
      // A request without tools is for a summary.
      const step = (tools?.length && script[prompt]?.[replies]) || { text: "Scripted" };
      const [code, details] = step.quota ? [429, [QUOTA]] : [400];
      if (step.refuse) return Response.json({ error: { code, message: step.refuse, details } }, { status: code });
      if (!request.url.includes(":stream")) return Response.json(replyOf(step));
      const body = new ReadableStream({
        start(stream) {
          stream.enqueue(`data: ${JSON.stringify(replyOf(step))}\n\n`);
          if (!step.hangs) stream.close();
        },
      });
      return new Response(body, { headers: { "Content-Type": "text/event-stream" } });
    },
  });
}

function replyOf({ reasoning, text, tool, hangs }: Step) {
  const parts = [
    reasoning && { text: reasoning, thought: true },
    text && { text },
    ...[tool ?? []].flat().map(({ name, input }) => ({ functionCall: { name, args: input } })),
  ].filter(Boolean);
  const candidates = [{ content: { role: "model", parts }, finishReason: hangs ? undefined : "STOP" }];
  return { candidates, usageMetadata: USAGE };
}
