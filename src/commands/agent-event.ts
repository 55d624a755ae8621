import { briefEvent, isObject, stringOrEmpty } from "../client/hook-input.ts";
import { askFields } from "../client/hook-line.ts";
import { logName, parseLines } from "../protocol/agent-log.ts";
import { isAgentName } from "../protocol/agents.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";
import { flag, option, textArgument } from "./arguments.ts";
import { defineCommand, LEFT_OPEN } from "./command.ts";

/** The step that upgrades what the hooks of 0.2.0 left in a mailbox: queued events, and permissions that still wait. */
export const agentEvent = defineCommand({
  name: "agent-event",
  summary: "Move an event that a hook of 0.2.0 sent into its agent's log",
  details: "It prints what the hook should, which is nothing unless the person has decided a permission.",
  unlisted: true,
  args: {
    agent: textArgument("The agent whose event it is"),
    pid: option(textArgument("The agent's process")),
    decide: flag("Wait for the person's decision on a permission"),
  },
  async run({ args: { agent: program, pid, decide }, input, request, asker: { machine, confined } }): Promise<object> {
    if (!isAgentName(program)) throw new OvviError("bad_argument", `${shorten(program, 80)} has no hooks`);
    const json = input && "bytes" in input ? new TextDecoder().decode(input.bytes) : "";
    const [event] = parseLines(json);
    if (!isObject(event)) throw new OvviError("bad_argument", "the request came without its event");
    const { id, ring } = request;
    const mailbox = confined ? "sandbox" : "rpc";
    const line = { ...askFields(id, event), program, pid: Number(pid) || undefined, ring, event: briefEvent(event) };
    const file = { mailbox, kind: "permission", command: "hook", json: false, vouched: false } as const;
    const waits =
      decide && (await machine.items.post({ id, file: { ...file, ring, payload: { program, event: json } } }));
    const log = { mailbox, name: logName(program, stringOrEmpty(event.session_id)) } as const;
    await machine.agents.append({ log, line, age: Date.now() - Date.parse(request.time) });
    return waits ? LEFT_OPEN : {};
  },
  routine: () => true,
});
