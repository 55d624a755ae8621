import { onAbort } from "../../async/abort.ts";
import type { UploadDestination } from "../../server/api/uploads.ts";
import { isClosure, type ListenerLink } from "../state/link.ts";

/** A request that the listener ends has a reason, which comes over the socket and may be a little later. */
const REASON_MS = 2000;

export interface UploadProgress {
  machine: string;
  sent: number;
}

/** Streams a file to the destination's machine, and gives its path there. Once `signal` aborts it gives nothing. */
export async function sendFile(
  link: ListenerLink,
  to: UploadDestination,
  file: File,
  tell: (progress: UploadProgress) => void,
  signal: AbortSignal,
): Promise<string | undefined> {
  // Unlike fetch, it tells how much of a body has gone.
  const request = new XMLHttpRequest();
  const over = new AbortController();
  const watching = onAbort(signal, () => over.abort());
  const giveUp = (): void => void setTimeout(() => over.abort(), REASON_MS);
  request.onerror = giveUp;
  request.onload = () => request.status !== 204 && giveUp();
  try {
    for await (const step of link.stream("uploads.send", { to, name: file.name, size: file.size }, over.signal)) {
      if ("path" in step) return step.path;
      const { address, machine } = step;
      tell({ machine, sent: 0 });
      request.upload.onprogress = ({ loaded }) => tell({ machine, sent: loaded });
      request.open("PUT", address);
      request.send(file);
    }
  } catch (error) {
    throw isClosure(error) ? new Error("the window is not connected to the listener") : error;
  } finally {
    watching.cancel();
    request.abort();
  }
  if (signal.aborted) return undefined;
  throw new Error(
    request.status ? `it was refused with HTTP ${request.status}` : "the browser could not read or send it",
  );
}
