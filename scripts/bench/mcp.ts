import { Home } from "../../test/support/home.ts";
import { connectMcp } from "../../test/support/mcp.ts";
import type { Report } from "./report.ts";
import { info, race } from "./timing.ts";

export async function mcp(report: Report): Promise<void> {
  await using home = new Home();
  await home.serve();
  const client = await connectMcp(home);
  const tool = async (): Promise<number> => {
    const start = performance.now();
    const result = await client.callTool({ name: "info" });
    if (result.isError) throw new Error(`the info tool failed: ${JSON.stringify(result.structuredContent)}`);
    return performance.now() - start;
  };
  const times = await race({ tool, command: info(home) }, 300);
  report.ratio("info by MCP, median, against the command", times.tool.median, times.command.median, 0.5);
}
