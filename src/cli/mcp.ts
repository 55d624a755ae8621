import { defineVerb } from "./verb.ts";

export const mcp = defineVerb({
  name: "mcp",
  summary: "Serve the agents' commands as MCP tools, on standard input and output",
  args: { core: { type: "boolean", description: "Serve only the few tools that reach the person" } },
  // The import is lazy because help loads every verb, and does not need the MCP SDK.
  run: async ({ core = false }, env) => (await import("../mcp/server.ts")).serveTools(env, core),
});
