import { expect, test } from "bun:test";
import { callEntry } from "../../src/agents/blocks.ts";

test("a shell's input is its bare command, and any other tool's is whole", () => {
  const input = { command: 'echo "a"\nls', description: "Look" };
  for (const tool of ["Bash", "bash"]) expect(callEntry("1", tool, input).input).toBe(input.command);
  expect(JSON.parse(callEntry("1", "editor", input).input ?? "")).toEqual(input);
});
