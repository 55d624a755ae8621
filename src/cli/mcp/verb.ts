import { defineVerb } from "../verb.ts";

export const mcp = defineVerb({
  name: "mcp",
  summary: "Serve the agents' commands as MCP tools, on standard input and output",
  args: {},
  // Help loads every verb, and has no use for the SDK.
  run: async (_args, env) => (await import("./server.ts")).serveTools(env),
});
