import * as v from "valibot";
import { unreadImageNote } from "../../agents/image-kinds.ts";
import { loadAgent } from "../../agents/table.ts";
import { scopeMachine } from "../../comments/scope.ts";
import type { Machine } from "../../machine/machine.ts";
import { nameFault, UploadedFile } from "../../machine/uploads.ts";
import { codeOf, meansFull, messageOf, OvviError } from "../../protocol/errors.ts";
import { type Api, stream, typeOnly } from "../../rpc/contract.ts";
import { At, Name } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";
import { targetAt } from "./cards.ts";

const UPLOADS_PER_WINDOW = 16;

/** What a file is for, which decides its machine: a pending item's answer, a pane, an agent, a new task, or a review's comments. */
const UploadDestination = v.union([
  v.object({ item: Name }),
  v.object({ at: At }),
  v.object({ agent: Name }),
  v.object({ machine: Name }),
  v.object({ scope: v.pipe(v.string(), v.maxLength(32_768)) }),
]);
export type UploadDestination = v.InferOutput<typeof UploadDestination>;

export type UploadStep = { address: string; machine: string } | { path: string; note?: string };

export const windowUploadsContract = {
  uploads: {
    /** Yields the address to PUT the bytes to, and then the file's path on the machine. Ending the stream cancels. */
    send: stream(v.object({ to: UploadDestination, ...UploadedFile.entries }), typeOnly<UploadStep>()),
  },
};

export function uploadsApi(context: OpenServerContext): Api<typeof windowUploadsContract> {
  let underWay = 0;
  return {
    uploads: {
      async *send({ to, ...file }, signal) {
        const fault = nameFault(file.name);
        if (fault) throw new OvviError("bad_argument", fault);
        if (underWay >= UPLOADS_PER_WINDOW)
          throw new OvviError("busy", `a window sends at most ${UPLOADS_PER_WINDOW} files at once`);
        const machine = machineFor(context, to);
        const over = new AbortController();
        underWay++;
        try {
          const { address, body } = context.uploadGrants.hold(AbortSignal.any([signal, over.signal]));
          yield { address, machine: machine.name };
          const bytes = await body;
          const note = await noteOn(context, to, file.name);
          if (bytes) for await (const path of machine.uploads.save(file, signal, bytes)) yield { path, note };
        } catch (error) {
          throw new OvviError("failed", failureMessage(error, machine));
        } finally {
          underWay--;
          over.abort();
        }
      },
    },
  };
}

/** A terminal with no agent in it can take any file. */
async function noteOn(context: OpenServerContext, to: UploadDestination, file: string): Promise<string | undefined> {
  const { agents, pending } = context;
  const id = "agent" in to ? to.agent : "item" in to ? pending.get(to.item)?.agentId : undefined;
  const program = "at" in to ? agents.programIn(targetAt(context, to.at)) : agents.find(id)?.program;
  return "at" in to && !program ? undefined : unreadImageNote(file, await loadAgent(program));
}

function machineFor(context: OpenServerContext, to: UploadDestination): Machine {
  if ("at" in to) return targetAt(context, to.at).session.machine;
  const id = machineIdFor(context, to);
  if (id === undefined)
    throw new OvviError("bad_argument", "agent" in to ? "the agent has quit" : "that has been answered or withdrawn");
  const machine = context.sessionIndex.sessionsOf(id)?.machine;
  if (!machine) throw new OvviError("failed", "the agent's machine is not connected");
  return machine;
}

function machineIdFor(
  { agents, pending, missed }: OpenServerContext,
  to: Exclude<UploadDestination, { at: unknown }>,
): string | undefined {
  if ("machine" in to) return to.machine;
  if ("scope" in to) return scopeMachine(to.scope);
  if ("agent" in to) return agents.find(to.agent)?.machine;
  return [...pending.open(), ...missed.all()].find(({ id }) => id === to.item)?.machineId;
}

function failureMessage(error: unknown, { name }: Machine): string {
  if (meansFull(codeOf(error))) return `the disk of ${name} has no room for it`;
  return codeOf(error) === "closed" ? `the link to ${name} was cut` : messageOf(error);
}
