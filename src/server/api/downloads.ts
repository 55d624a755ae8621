import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { codeOf, messageOf, OvviError } from "../../protocol/errors.ts";
import { type Api, stream, typeOnly } from "../../rpc/contract.ts";
import type { OpenServerContext } from "../context.ts";
import { prepareDownload } from "../grants/download.ts";
import { machineById, OnDisk } from "./files.ts";

/** Some browsers ask the person first, and then fetch the address a second time. */
const OFFERED_MS = 60_000;

export const downloadsContract = {
  downloads: {
    /**
     * Yields the address of a file, or of a folder's archive. The stream then fails if a download from that address
     * fails. A download that has begun outlasts the stream.
     */
    offer: stream(OnDisk, typeOnly<{ address: string; name: string }>()),
  },
};

export function downloadsApi(context: OpenServerContext): Api<typeof downloadsContract> {
  return {
    downloads: {
      async *offer({ machine: id, path }, signal) {
        const machine = machineById(context, id);
        const { name, headers, read } = await prepareDownload(machine, path, signal);
        const ends = new Changes();
        const failure = new AbortController();
        let running = 0;

        async function* body(closed: AbortSignal): AsyncGenerator<Uint8Array> {
          running++;
          try {
            yield* read(closed);
          } catch (error) {
            const cause = codeOf(error) === "closed" ? `the link to ${machine.name} was lost` : messageOf(error);
            if (!closed.aborted) failure.abort(new OvviError("failed", `The download of ${name} failed: ${cause}`));
            throw error;
          } finally {
            running--;
            ends.announce();
          }
        }

        const over = AbortSignal.any([signal, failure.signal]);
        const address = context.grants.hold(async (_path, _base, closed) => ({ headers, body: body(closed) }), over);
        yield { address, name };
        await pause(OFFERED_MS, over);
        while (running > 0 && !over.aborted) await ends.next(over);
        failure.signal.throwIfAborted();
      },
    },
  };
}
