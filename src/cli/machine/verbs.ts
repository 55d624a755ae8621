import { statSync } from "node:fs";
import { resolve } from "node:path";
import { print, STDOUT } from "../../client/stdio.ts";
import type { MachineEntry } from "../../listener/control/contract.ts";
import { AGENT_NAMES } from "../../protocol/agents.ts";
import { jsonLine } from "../../protocol/answer.ts";
import { OvviError } from "../../protocol/errors.ts";
import { columns, oneLine, shellWord } from "../../protocol/text.ts";
import { pointToListener } from "../elsewhere.ts";
import { printLines } from "../lines.ts";
import { defineGroup, defineVerb, JSON_FLAG } from "../verb.ts";
import { connect } from "./connect.ts";
import { withMachines } from "./reach.ts";

const MACHINE = { type: "positional", required: true, description: "Its name or id" } as const;
const NO_LISTENER = "No listener is running. Start one with `ovvi serve --desk` or `ovvi service install`.";

function printResult(json: boolean | undefined, value: unknown, lines: (string | false | undefined)[]): number {
  if (json) print(STDOUT, jsonLine(value));
  else printLines(lines);
  return 0;
}

function linkSummary({ state, version, rtt_ms, reason }: MachineEntry): string {
  return state === "connected" ? `ovvi ${version}, ${rtt_ms} ms` : (reason ?? "");
}

function setupLine({ target, via }: Pick<MachineEntry, "target" | "via">, shim: string): string {
  const command = `${shellWord(shim)} setup ${AGENT_NAMES[0]} --write`;
  return via ? `${via} ${command}` : `ssh ${shellWord(target ?? "")} ${shellWord(command)}`;
}

const add = defineVerb({
  name: "machine add",
  summary: "Connect a machine, put ovvi there, and keep it connected",
  args: {
    name: { type: "positional", required: true, description: "What to call it" },
    target: { type: "positional", required: false, description: "What ssh calls it, if not the name" },
    via: { type: "string", valueHint: "command", description: "In place of ssh, such as 'docker exec -i box'" },
    binary: { type: "string", valueHint: "file", description: "The ovvi binary to upload" },
    json: JSON_FLAG,
  },
  async run({ name, target, via, binary, json }, env) {
    if (via !== undefined && target !== undefined) throw new OvviError("usage", "give a target or --via, not both");
    if ([via, target].some((word) => word?.trim() === "")) throw new OvviError("usage", "the target or --via is empty");
    if (binary !== undefined && !statSync(binary, { throwIfNoEntry: false })?.isFile()) {
      throw new OvviError("bad_argument", `--binary: ${binary} is not a file`);
    }
    const route = { name, target: via ? null : (target ?? name), via: via ?? null };
    return withMachines(env, async (machines, listening) => {
      const params = { ...route, binary: binary === undefined ? null : resolve(binary) };
      const { machine, installed } = await connect((signal) => machines.add(params, signal), route, env);
      return printResult(json, { ...machine, shim: installed?.shim ?? null, on_path: installed?.onPath ?? false }, [
        `${name} is ${listening ? "connected" : "added"} (${linkSummary(machine)}).`,
        installed?.onPath === false && `~/.local/bin is not on the login PATH there. Add it, or run ${installed.shim}`,
        installed?.shim &&
          `Set up an agent there (one of ${AGENT_NAMES.join(", ")}): ${setupLine(route, installed.shim)}`,
        listening ? 'Try this there: ovvi --pane desk notify "Hello"' : NO_LISTENER,
      ]);
    });
  },
});

const list = defineVerb({
  name: "machine list",
  summary: "List the machines and the state of their links",
  args: { json: JSON_FLAG },
  async run({ json }, env) {
    const entries = await withMachines(env, (machines) => machines.list({}));
    if (entries.length === 0) pointToListener("machine list", env);
    const rows = entries.map((entry) => [entry.name, entry.state, linkSummary(entry)].map(oneLine));
    print(STDOUT, json ? jsonLine(entries) : columns(rows) || "No machines yet: `ovvi machine add <ssh host>`.\n");
    return 0;
  },
});

const rename = defineVerb({
  name: "machine rename",
  summary: "Change a machine's name",
  args: {
    machine: MACHINE,
    name: { type: "positional", required: true, description: "Its new name" },
    json: JSON_FLAG,
  },
  async run({ machine, name, json }, env) {
    const entry = await withMachines(env, (machines) => machines.rename({ machine, name }));
    return printResult(json, entry, [`${machine} is now ${name}.`]);
  },
});

const remove = defineVerb({
  name: "machine remove",
  summary: "Forget a machine, and remove what ovvi put there",
  args: { machine: MACHINE, json: JSON_FLAG },
  async run({ machine, json }, env) {
    const removed = await withMachines(env, (machines) => machines.remove({ machine }, AbortSignal.timeout(60_000)));
    return printResult(json, removed, [
      `${removed.name} is removed.`,
      ...removed.undone.map((agent) => `The setup of ${agent} there is undone. Restart ${agent} if it is running.`),
      ...removed.kept,
      removed.left !== null && `~/.cache/ovvi stays there: ${removed.left}.`,
      removed.left !== null && "To clear it later, with any setup of its agents, run `ovvi uninstall` there.",
    ]);
  },
});

const retry = defineVerb({
  name: "machine retry",
  summary: "Dial a machine now, as after a failed login",
  args: { machine: MACHINE, json: JSON_FLAG },
  run: ({ machine, json }, env) =>
    withMachines(env, async (machines, listening) => {
      const known = await machines.find({ machine });
      const entry = (await connect((signal) => machines.retry({ machine }, signal), known, env)).machine;
      return printResult(json, entry, [
        `${entry.name} ${listening ? "is connected" : "answers"} (${linkSummary(entry)}).`,
        !listening && NO_LISTENER,
      ]);
    }),
});

export const machine = defineGroup("machine", "Manage the remote machines", [add, list, rename, remove, retry]);
