import type { AnswerOf, PayloadOf, PendingItem, PendingKindName } from "../attention/kinds/table.ts";
import { newItem, type Wait } from "../attention/new-item.ts";
import { findCommand, LEFT_OPEN } from "../commands/command.ts";
import type { AskOptions, CommandContext, Services } from "../commands/context.ts";
import { COMMANDS } from "../commands/table.ts";
import type { ItemFile } from "../machine/agents.ts";
import type { Slot, Taken } from "../machine/contract.ts";
import type { Machine } from "../machine/machine.ts";
import { type Answer, errorAnswer, jsonLine, successAnswer } from "../protocol/answer.ts";
import { asOvviError, codeOf, messageOf, OvviError } from "../protocol/errors.ts";
import { MAX_ANSWER_BYTES } from "../protocol/limits.ts";
import { asksForJson, decodeRequest, hasFlag } from "../protocol/request.ts";
import type { Ring } from "../protocol/ring.ts";
import type { Asker } from "../session/asker.ts";
import type { WaitingCaller } from "./caller.ts";
import type { Timing } from "./deadline.ts";

/** What was asked for, as far as the request could be read. */
interface Asked {
  command: string;
  json: boolean;
}

export interface Outcome extends Asked {
  answer: Answer;
  error?: OvviError;
  routine?: boolean;
}

/** What is known of a request before it is read. */
export interface Arrival extends Pick<CommandContext, "sessions" | "stepAside"> {
  slot: Slot;
  asker: Omit<Asker, "cwd">;
  timing: Timing;
  resumed: boolean;
  /** The ring, with the pane in which the caller was found. */
  ring: Ring;
  /** The request is confined, but a process outside the sandbox has said who made it. */
  vouched: boolean;
  items: { leave(item: PendingItem, origin: Pick<ItemFile, "ring" | "vouched">): void };
  caller: WaitingCaller;
}

/** Turns a taken request into its answer, or returns undefined if the request stays open. It never throws. */
export async function runRequest(
  { request, input }: Taken,
  arrival: Arrival,
  services: Services,
): Promise<Outcome | undefined> {
  const asked = { command: "", json: "bytes" in request && asksForJson(request.bytes) };
  try {
    if ("fault" in request) throw new OvviError("usage", request.fault);
    const { cwd, argv } = decodeRequest(request.bytes);
    const [name, words] = commandLine(argv);
    asked.command = name;
    const context = { ...commandContext(arrival, asked, cwd, services), input };
    const ran = await findCommand(COMMANDS, name).run(words, context);
    return ran.result === LEFT_OPEN ? undefined : success(asked, ran);
  } catch (error) {
    return failure(asked, inCallersWords(error, arrival.asker.machine));
  }
}

/** The link and the store say what broke, but not where. A caller would take either for a fault of its own machine. */
function inCallersWords(error: unknown, { name, remote }: Machine): unknown {
  const code = codeOf(error);
  if (code === "closed" && remote) {
    const cut = `the listener's link to ${name} was cut (${messageOf(error)})`;
    return new OvviError("failed", `${cut}; the command may or may not have run`);
  }
  if (code !== "SQLITE_FULL") return error;
  return new OvviError("failed", "the listener's disk is full; the person must make room on the listener's computer");
}

export function success(
  { command, json }: Asked,
  { result, text, routine }: { result: object; text: string; routine?: boolean },
): Outcome {
  const stdout = json ? jsonLine(result) : text;
  if (Buffer.byteLength(stdout) > MAX_ANSWER_BYTES) throw new OvviError("failed", "the answer is larger than 2 MiB");
  return { command, json, answer: successAnswer(stdout), routine };
}

export function failure({ command, json }: Asked, thrown: unknown): Outcome {
  const error = asOvviError(thrown);
  return { command, json, answer: errorAnswer(error, json), error };
}

function commandContext(arrival: Arrival, asked: Asked, cwd: string, services: Services): CommandContext {
  const { slot, sessions, stepAside, timing, resumed, ring, vouched, items, caller } = arrival;
  const { late, detached } = timing;
  const asker = { ...arrival.asker, cwd };
  const time = new Date(timing.posted).toISOString();
  function wait(): Wait {
    stepAside();
    // If the link is down, the caller gives up at its usual time.
    if (timing.longest > timing.deadline) asker.machine.mailbox.extend(slot).catch(() => {});
    caller.deadline = timing.longest;
    return { asker, request: { ...slot, ...asked }, time, deadline: timing.longest, detached, late, taken: true };
  }
  return {
    ...services,
    asker,
    sessions,
    request: { id: slot.id, time, late, detached, resumed, ring },
    stepAside,
    // A queued request was promised to run, however long ago its caller left.
    checkCaller: late ? (): void => {} : (): void => caller.check(),
    async askPerson<Name extends PendingKindName>(kind: Name, payload: PayloadOf<Name>, options: AskOptions = {}) {
      const { standsMs, attachment } = options;
      const item = newItem(kind, payload, { ...wait(), ...(standsMs && { deadline: Date.now() + standsMs }) });
      services.pending.add(item, attachment);
      const signal = standsMs ? AbortSignal.timeout(standsMs) : caller.signal;
      return (await services.pending.answerTo(item, signal)) as AnswerOf<Name>;
    },
    leaveOpen(kind, payload) {
      items.leave(newItem(kind, payload, wait()), { ring, vouched });
      return LEFT_OPEN;
    },
  };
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
