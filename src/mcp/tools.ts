import type { Tool as Listing } from "@modelcontextprotocol/sdk/types.js";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { type Command, listed } from "../commands/command.ts";
import { COMMANDS } from "../commands/table.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { traitsOf } from "../protocol/traits.ts";
import { argvOf, inputSchemas } from "./inputs.ts";
import { toolName, WAIT_TOOL } from "./names.ts";
import { type McpRequests, TOOL_WAIT_S } from "./requests.ts";

export interface Tool {
  listing: Listing;
  call(input: unknown, signal: AbortSignal): Promise<object>;
}

const SECONDS = v.optional(
  v.pipe(v.number(), v.minValue(0), v.maxValue(TOOL_WAIT_S), v.description("How long to wait for the answer now")),
  TOOL_WAIT_S,
);
const TEXT = v.pipe(v.string(), v.description("The text, up to 1 MiB"));
const PENDING = "With no answer in time, it gives `pending: true` and an `id` for the wait tool; the request stands.";

export function createTools(requests: McpRequests, onlyCore: boolean): Tool[] {
  const wait = defineTool(
    WAIT_TOOL,
    `Collect the answer to an earlier call that is pending. ${PENDING}`,
    { id: v.pipe(v.string(), v.description("The id that the call gave")), seconds: SECONDS },
    ({ id, seconds }, signal) => requests.wait(id, seconds, signal),
  );
  const commands = listed(COMMANDS).filter(({ tool }) => tool.core || !onlyCore);
  return [
    ...commands.map((command) => withAnnotations(commandTool(command, requests), command)),
    // `wait` is not read-only, because it takes the answer out of the mailbox.
    withAnnotations(wait, { readOnly: false, tool: {} }),
  ];
}

/** An MCP client assumes that a tool is destructive and open-world unless it is told otherwise. */
function withAnnotations({ listing, call }: Tool, { readOnly, tool }: Pick<Command, "readOnly" | "tool">): Tool {
  const { destructive = false, idempotent = readOnly, openWorld = false } = tool;
  const annotations = {
    readOnlyHint: readOnly,
    destructiveHint: destructive,
    idempotentHint: idempotent,
    openWorldHint: openWorld,
  };
  return { listing: { ...listing, annotations }, call };
}

function commandTool(command: Command, requests: McpRequests): Tool {
  const name = toolName(command);
  const { answeredByClient, readsInput, asksPerson } = traitsOf(command.name);
  if (answeredByClient) return defineTool(name, `${command.summary}.`, {}, () => requests.status());
  if (asksPerson) {
    return defineTool(
      name,
      `${command.summary}. ${PENDING}`,
      { ...inputSchemas(command), seconds: SECONDS },
      (values, signal) => requests.ask(argvOf(command, values), values.seconds, signal),
    );
  }
  if (readsInput) {
    const description = `${command.summary}. Here \`text\` stands for standard input.`;
    return defineTool(name, description, { ...inputSchemas(command), text: TEXT }, ({ text, ...values }, signal) =>
      requests.send(argvOf(command, values), signal, Buffer.from(text)),
    );
  }
  return defineTool(name, `${command.summary}.\n${command.details}`, inputSchemas(command), (values, signal) =>
    requests.send(argvOf(command, values), signal),
  );
}

function defineTool<Entries extends v.ObjectEntries>(
  name: string,
  description: string,
  entries: Entries,
  run: (values: v.InferOutput<v.StrictObjectSchema<Entries, undefined>>, signal: AbortSignal) => Promise<object>,
): Tool {
  const schema = v.strictObject(entries, ({ expected }) =>
    expected === "never" ? "there is no such input" : "it is missing",
  );
  const { $schema: _, ...inputSchema } = toJsonSchema(schema, { ignoreActions: ["check"] });
  return {
    listing: { name, description, inputSchema: inputSchema as Listing["inputSchema"] },
    call(input, signal) {
      const parsed = v.safeParse(schema, input);
      if (parsed.success) return run(parsed.output, signal);
      const [issue] = parsed.issues;
      throw new OvviError("usage", shorten(`${name}: ${v.getDotPath(issue)}: ${issue.message}`, 200));
    },
  };
}
