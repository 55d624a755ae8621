import { onAbort } from "../../async/abort.ts";
import type { UploadDestination } from "../../server/api/uploads.ts";
import { isClosure, type ListenerLink } from "../state/link.ts";

/** When the listener ends a request, its reason comes over the socket, and may take this long to arrive. */
const REASON_MS = 2000;

export interface UploadProgress {
  machine: string;
  sent: number;
}

/** Streams a file to the destination's machine, and returns its path there, or undefined if `signal` aborts. */
export async function sendFile(
  link: ListenerLink,
  to: UploadDestination,
  file: File,
  tell: (progress: UploadProgress) => void,
  signal: AbortSignal,
): Promise<{ path: string; note?: string } | undefined> {
  // Unlike fetch, XMLHttpRequest reports how much of a body has been sent.
  const request = new XMLHttpRequest();
  const over = new AbortController();
  const watching = onAbort(signal, () => over.abort());
  const giveUp = (): void => void setTimeout(() => over.abort(), REASON_MS);
  request.onerror = giveUp;
  request.onload = () => request.status !== 204 && giveUp();
  try {
    for await (const step of link.stream("uploads.send", { to, name: file.name, size: file.size }, over.signal)) {
      if ("path" in step) return step;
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
