import { expect, test } from "bun:test";
import { McpRequests } from "../../src/mcp/requests.ts";
import { createTools } from "../../src/mcp/tools.ts";
import { InProcess } from "../support/in-process.ts";

test("a review whose tool call is cancelled stands, and the wait tool collects it", async () => {
  await using home = await InProcess.start();
  const requests = new McpRequests(home.env);
  const call = (name: string, input: object, signal: AbortSignal) =>
    createTools(requests, true)
      .find(({ listing }) => listing.name === name)
      .call(input, signal);
  const [cancel, { signal }] = [new AbortController(), new AbortController()];
  const cancelled = call("review", { what: [home.write("plan.md", "# Plan\n")] }, cancel.signal).catch(() => {});
  const { id } = await home.item();
  cancel.abort();
  await cancelled;
  expect(await call("wait", { id, seconds: 0 }, signal)).toEqual({ id, pending: true });
  home.services.pending.answerByVerb(id, "changes: shorter");
  expect(await call("wait", { id }, signal)).toMatchObject({ verdict: "changes", note: "shorter", comments: [] });
  requests.replied(signal);
});
