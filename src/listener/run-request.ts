import { findCommand } from "../commands/command.ts";
import type { CommandContext, Services } from "../commands/context.ts";
import { COMMANDS } from "../commands/table.ts";
import type { Taken } from "../machine/contract.ts";
import { type Answer, errorAnswer, jsonLine, successAnswer } from "../protocol/answer.ts";
import { asOvviError, OvviError } from "../protocol/errors.ts";
import { MAX_ANSWER_BYTES } from "../protocol/limits.ts";
import { asksForJson, decodeRequest, hasFlag } from "../protocol/request.ts";
import type { Asker } from "../session/asker.ts";

export interface Outcome {
  command: string;
  json: boolean;
  answer: Answer;
  error?: OvviError;
}

type RunContext = Services &
  Pick<CommandContext, "sessions" | "waiting"> & {
    asker: Omit<Asker, "cwd">;
    request: Omit<CommandContext["request"], "json">;
  };

/** Turns a taken request into its answer. It never throws. */
export async function runRequest({ request, input }: Taken, given: RunContext): Promise<Outcome> {
  const json = "bytes" in request && asksForJson(request.bytes);
  let command = "";
  try {
    if ("fault" in request) throw new OvviError("usage", request.fault);
    const { cwd, argv } = decodeRequest(request.bytes);
    const [name, words] = commandLine(argv);
    command = name;
    const context = { ...given, asker: { ...given.asker, cwd }, request: { ...given.request, json }, input };
    const { result, text } = await findCommand(COMMANDS, name).run(words, context);
    const stdout = json ? jsonLine(result) : text;
    if (Buffer.byteLength(stdout) > MAX_ANSWER_BYTES) throw new OvviError("failed", "the answer is larger than 2 MiB");
    return { command, json, answer: successAnswer(stdout) };
  } catch (thrown) {
    const error = asOvviError(thrown);
    return { command, json, answer: errorAnswer(error, json), error };
  }
}

function commandLine(argv: readonly string[]): [name: string, words: string[]] {
  const [first = "help", ...rest] = argv[0] === "--json" ? argv.slice(1) : argv;
  if (first === "--help" || first === "-h") return ["help", []];
  // Some commands have two words.
  const at = rest.findIndex((word) => word !== "--json");
  const longer = COMMANDS.find(({ name }) => name === `${first} ${rest[at]}`)?.name;
  const [name, words] = longer ? [longer, rest.toSpliced(at, 1)] : [first, rest];
  return hasFlag(words, "--help") ? ["help", [name]] : [name, words];
}
