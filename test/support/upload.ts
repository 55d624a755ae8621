import type { UploadDestination } from "../../src/server/api/uploads.ts";
import type { PairedWindow } from "./paired-window.ts";

/** Asks for an upload's address. `path` gives where the file arrived, or rejects with why it did not. */
export async function grantUpload(window: PairedWindow, to: UploadDestination, name: string, size: number) {
  const stop = new AbortController();
  const steps = window.api.uploads.send({ to, name, size }, stop.signal)[Symbol.asyncIterator]();
  const { address } = (await steps.next()).value;
  const origin = `http://127.0.0.1:${window.pass.port}`;
  return {
    /** Gives the status, or 0 if the listener hung up. */
    put: (body: Blob | ReadableStream | string, Origin = origin) =>
      fetch(origin + address, { method: "PUT", headers: { Origin }, body, signal: stop.signal }).then(
        ({ status }) => status,
        () => 0,
      ),
    path: async (): Promise<string> => (await steps.next()).value.path,
    note: async (): Promise<string | undefined> => (await steps.next()).value.note,
    cancel: () => stop.abort(),
  };
}

/** Sends a file as the page does, and gives its path on the machine. */
export async function upload(window: PairedWindow, to: UploadDestination, name: string, body: Blob) {
  const grant = await grantUpload(window, to, name, body.size);
  return (await Promise.all([grant.path(), grant.put(body)]))[0];
}
