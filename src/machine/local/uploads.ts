import { chmodSync, lstatSync, mkdirSync, readdirSync, rmSync, statfsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { removeFile } from "../../client/files.ts";
import { SWEEP_AGE_MS } from "../../protocol/limits.ts";
import { uploadsFolder } from "../../protocol/paths.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { MachineApi } from "../contract.ts";
import { nameFault, type UploadedFile } from "../uploads.ts";

const KEPT_MS = 7 * 24 * 3_600_000;
/** This much room is left free for the mailbox, which is on the same disk. */
const SPARE_BYTES = 2 ** 20;
/** Writes are batched, because each is a trip to another thread and the link delivers small chunks. */
const BATCH_BYTES = 512 * 1024;
export const UPLOAD_NAME = /^[0-9a-f]{8}(\.part)?$/;

export function uploads(home: string): MachineApi["uploads"] {
  const drafts = new Set<string>();
  // A relay whose link is cut exits before the writing can unwind.
  const removeDrafts = (): void => drafts.forEach(removeFile);
  return {
    async *save(file, signal, input) {
      const fault = nameFault(file.name);
      if (fault) throw new RpcError("bad_argument", fault);
      const folder = `${prepare(home, file.size)}/${crypto.randomUUID().slice(0, 8)}`;
      const draft = `${folder}.part`;
      if (drafts.size === 0) process.once("exit", removeDrafts);
      drafts.add(draft);
      try {
        await write(draft, file, input ?? []);
        if (signal.aborted) return;
        // `mkdir` fails if the folder exists, so nothing is ever overwritten.
        await mkdir(folder, { mode: 0o700 });
        await rename(draft, `${folder}/${file.name}`);
      } finally {
        await rm(draft, { force: true });
        drafts.delete(draft);
        if (drafts.size === 0) process.off("exit", removeDrafts);
      }
      yield `${folder}/${file.name}`;
    },
  };
}

/** Makes the uploads folder real and private, checks that it has room for `size` bytes, and returns its path. */
function prepare(home: string, size: number): string {
  const folder = uploadsFolder(home);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) removeFile(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
  const { blocks, bavail, bsize } = statfsSync(folder);
  // Some network file systems report no blocks at all.
  if (blocks > 0 && size + SPARE_BYTES > bavail * bsize) throw new RpcError("ENOSPC", "the disk has no room");
  return folder;
}

async function write(
  path: string,
  { size }: UploadedFile,
  input: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<void> {
  await using file = await open(path, "wx", 0o600);
  let written = 0;
  const batch = new Bun.ArrayBufferSink();
  batch.start({ stream: true, asUint8Array: true, highWaterMark: BATCH_BYTES });
  let batched = 0;
  for await (const bytes of input) {
    written += bytes.length;
    if (written > size) throw new RpcError("failed", `more than its ${size} bytes arrived`);
    batched += batch.write(bytes);
    if (batched < BATCH_BYTES && written < size) continue;
    batched = 0;
    await file.writeFile(batch.flush() as Uint8Array);
  }
  if (written < size) throw new RpcError("failed", `only ${written} of its ${size} bytes arrived`);
}

/** Removes the uploads that are over a week old, and the partial files that a killed process left. */
export function sweepUploads(home: string, now: number): void {
  const folder = uploadsFolder(home);
  if (!lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(folder).filter((name) => UPLOAD_NAME.test(name))) {
    const stats = lstatSync(`${folder}/${name}`, { throwIfNoEntry: false });
    if (stats && Math.abs(now - stats.mtimeMs) > (stats.isDirectory() ? KEPT_MS : SWEEP_AGE_MS))
      rmSync(`${folder}/${name}`, { recursive: true, force: true });
  }
}
