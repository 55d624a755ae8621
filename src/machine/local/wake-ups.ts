import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { pause } from "../../async/abort.ts";
import { removeFile } from "../../client/files.ts";
import { isRequestId } from "../../protocol/id.ts";

/** Honest callers write less than this between two reads. Requests beyond it wait for the watch or the rescan. */
const BURST_BYTES = 4096;
const REST_MS = 10;

/** Makes a FIFO, to which clients write the ids of their requests, and reads it until it is closed. */
export function hearWakeUps(path: string, woken: (id: string) => void): { close(): void } {
  removeFile(path);
  const made = Bun.spawnSync(["/usr/bin/env", "mkfifo", "-m", "600", path], { env: { PATH: "/usr/bin:/bin" } });
  if (!made.success) throw new Error(made.stderr.toString().trim());
  // The FIFO is opened for writing too, so that it does not end when a client closes it.
  const descriptor = openSync(path, constants.O_RDWR | constants.O_NONBLOCK | constants.O_NOFOLLOW);
  if (!fstatSync(descriptor).isFIFO()) {
    closeSync(descriptor);
    throw new Error(`something else took the place of ${path}`);
  }
  const reader = Bun.file(descriptor).stream().getReader();

  async function read(): Promise<void> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      const lines = new TextDecoder().decode(next.value.subarray(0, BURST_BYTES)).split("\n");
      for (const id of lines.filter(isRequestId)) woken(id);
      if (next.value.length > BURST_BYTES) await pause(REST_MS);
    }
  }
  // If reading fails, the watch and the rescan still find every request.
  read().catch(() => {});
  return {
    close() {
      removeFile(path);
      void reader.cancel().finally(() => closeSync(descriptor));
    },
  };
}
