import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type Home, OVVI } from "./home.ts";
import type { Env } from "./process.ts";

/** The SDK's own client, on an `ovvi mcp` that ends with the home. */
export async function connectMcp(home: Home, extra: Env = {}) {
  const env = JSON.parse(JSON.stringify({ ...home.env, ...extra }));
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: OVVI, args: ["mcp"], cwd: home.path, env }));
  home.defer(() => client.close());
  return client;
}
