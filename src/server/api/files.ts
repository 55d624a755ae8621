import { posix } from "node:path";
import * as v from "valibot";
import { repositoryOf, runGit } from "../../cards/git/run.ts";
import { MAX_FILE_BYTES } from "../../cards/read-text.ts";
import type { FileInfo } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, Bytes, call, stream, typeOnly } from "../../rpc/contract.ts";
import { MAX_LINE_BYTES, RpcError } from "../../rpc/frames.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

export const ANY_SIZE: number = Number.POSITIVE_INFINITY;

export const OnDisk = v.object({ machine: Name, path: v.pipe(v.string(), v.startsWith("/"), v.maxLength(4096)) });
export type OnDisk = v.InferOutput<typeof OnDisk>;

export interface FolderEntry {
  name: string;
  folder: boolean;
  /** Whether git ignores the entry. */
  ignored: boolean;
}

export interface FolderListing {
  entries: FolderEntry[];
  truncated: boolean;
  /** The number of entries that are left out because the device's scope does not show them. */
  withheld?: number;
}

/** File access on any machine. An error has a system code, or `not_a_file`, `too_large` or `changed`. */
export const diskContract = {
  files: {
    /** Fails unless the path is a regular file. With `limited`, it also fails if the file is too large for `read`. */
    check: call(v.object({ ...OnDisk.entries, limited: v.optional(v.boolean()) }), typeOnly<FileInfo>()),
    /** Yields the file in pieces, and then its SHA-256. `limit` can only lower the default size limit. */
    read: stream(
      v.object({ ...OnDisk.entries, limit: v.optional(v.number()) }),
      typeOnly<{ base64: string } | { hash: string; writable: boolean }>(),
    ),
    list: call(OnDisk, typeOnly<FolderListing>()),
    /** Returns the top of the repository that a file is in, or else the file's folder, with a slash at the end. */
    root: call(OnDisk, v.string()),
    /** Yields the new hash. With `over`, it replaces only a file with that hash, or with null only creates one. */
    write: stream(v.object({ ...OnDisk.entries, over: v.optional(v.nullable(v.string())) }), v.string(), Bytes),
    /** Yields the path's version at once, and a new version at each change. */
    watch: stream(OnDisk, v.string()),
  },
};

export function diskApi(context: ServerContext): Api<typeof diskContract> {
  const on = (id: string): Machine => machineById(context, id);
  return {
    files: {
      check: async ({ machine, path, limited }) => checkFile(on(machine), path, limited ? MAX_FILE_BYTES : ANY_SIZE),
      async *read({ machine, path, limit = MAX_FILE_BYTES }, signal) {
        const room = Math.min(limit, MAX_FILE_BYTES);
        const { writable } = await checkFile(on(machine), path, room);
        const hasher = new Bun.CryptoHasher("sha256");
        for await (const bytes of readWithin(on(machine), path, room, signal)) {
          hasher.update(bytes);
          yield { base64: bytes.toBase64() };
        }
        yield { hash: hasher.digest("hex"), writable };
      },
      list: async ({ machine, path }) => listFolder(on(machine), path),
      root: async ({ machine, path }) => repositoryOrFolder(on(machine), path),
      write: ({ machine, path, over }, signal, input) => on(machine).files.write({ path, over }, signal, input),
      async *watch({ machine, path }, signal) {
        let isChange = false;
        for await (const version of on(machine).files.watch({ path }, signal)) {
          if (isChange) context.branchTotals.changedAt(machine, path);
          isChange = true;
          yield version;
        }
      },
    },
  };
}

export function machineById({ sessionIndex }: ServerContext, id: string): Machine {
  const machine = sessionIndex.sessionsOf(id)?.machine;
  if (!machine) throw new OvviError("failed", "the machine is not connected");
  return machine;
}

export async function checkFile(machine: Machine, path: string, limit = MAX_FILE_BYTES): Promise<FileInfo> {
  const found = await machine.files.stat({ path });
  if (!found) throw new RpcError("ENOENT", `${path} does not exist on ${machine.name}`);
  if (found.kind !== "file") throw new RpcError("not_a_file", `${path} is not a regular file`);
  if (found.size > limit) throw tooLarge(path, limit);
  return found;
}

/** Reads a file and enforces `limit` here too, because a machine is not trusted to keep to it. */
export async function* readWithin(
  machine: Machine,
  path: string,
  limit: number,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const bytes of machine.files.read({ path, limit }, signal)) {
    size += bytes.length;
    if (size > limit) throw tooLarge(path, limit);
    yield bytes;
  }
}

export async function repositoryOrFolder(machine: Machine, file: string): Promise<string> {
  const folder = posix.join(posix.dirname(file), "/");
  const repository = await repositoryOf(machine, folder);
  // git names the top by its real path, which a path through a link does not begin with.
  return repository && folder.startsWith(repository) ? repository : folder;
}

function tooLarge(path: string, limit: number): RpcError {
  return new RpcError("too_large", `${path} is larger than ${limit / 2 ** 20} MiB`);
}

async function listFolder(machine: Machine, path: string): Promise<FolderListing> {
  const { entries, truncated } = await machine.files.list({ path });
  // After "./", a leading colon is not pathspec magic.
  const stdin = Buffer.from(entries.map(({ name }) => `./${name}\0`).join(""));
  const answer = await runGit(machine, path, ["check-ignore", "-z", "--stdin"], { stdin, limit: MAX_LINE_BYTES }).catch(
    // Without git, nothing is ignored.
    () => undefined,
  );
  const ignored = new Set(answer?.stdout.toString().split("\0"));
  return { entries: entries.map((entry) => ({ ...entry, ignored: ignored.has(`./${entry.name}`) })), truncated };
}
