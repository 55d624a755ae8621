import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { asOvviError, OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";
import { VERSION } from "../protocol/release.ts";
import { shorten } from "../protocol/text.ts";
import { McpRequests } from "./requests.ts";
import { createTools } from "./tools.ts";

const INSTRUCTIONS =
  "These tools reach the person you work for, who may not be watching this terminal. Use open to show a file, a diff or a page, review to get their comments on a plan or your changes, notify for news that cannot wait for your reply, and ask for a decision that is theirs.";

/** Serves until the input ends or a signal comes. */
export async function serveTools(env: Environment, onlyCore: boolean): Promise<number> {
  const requests = new McpRequests(env);
  const tools = createTools(requests, onlyCore);
  const calls = new Map<RequestId, AbortSignal>();
  // The SDK's `McpServer` is not used: it takes only zod schemas, and refuses bad input in its own words, with no code.
  const server = new Server(
    { name: "ovvi", version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(({ listing }) => listing) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, requestId }) => {
    calls.set(requestId, signal);
    signal.addEventListener("abort", () => calls.delete(requestId));
    try {
      const tool = tools.find(({ listing }) => listing.name === params.name);
      if (!tool) throw new OvviError("unknown_command", `there is no tool ${JSON.stringify(shorten(params.name, 80))}`);
      if (params._meta) requests.noteCaller(params._meta);
      return toolResult(await tool.call(params.arguments ?? {}, signal));
    } catch (error) {
      const { code, message } = asOvviError(error);
      return { ...toolResult({ error: { code, message } }), isError: true };
    }
  });

  const transport = new StdioServerTransport();
  // The SDK's own `send` does not report whether the line was written.
  transport.send = async (message) => {
    const fault = await new Promise((resolve) => process.stdout.write(serializeMessage(message), resolve));
    if (fault || !("result" in message)) return;
    const call = calls.get(message.id);
    calls.delete(message.id);
    if (call) requests.replied(call);
  };
  // The SDK would drop a malformed line silently.
  transport.onerror = (fault) => {
    const code = fault instanceof SyntaxError ? ErrorCode.ParseError : ErrorCode.InvalidRequest;
    const message = "each line must be one JSON-RPC 2.0 message, of at most 10 MiB";
    void transport.send({ jsonrpc: "2.0", error: { code, message } });
  };
  const closed = Promise.withResolvers<number>();
  server.onclose = () => closed.resolve(0);
  // Closing cancels the calls that are under way, which removes their files.
  const close = (): void => void server.close();
  process.stdin.on("end", close);
  process.stdout.on("error", close);
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"] as const) process.on(signal, close);
  await server.connect(transport);
  return closed.promise;
}

function toolResult(value: object): CallToolResult {
  const structuredContent = Array.isArray(value) ? { items: value } : { ...value };
  return { structuredContent, content: [{ type: "text", text: JSON.stringify(structuredContent) }] };
}
