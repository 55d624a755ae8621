import { constants, type FSWatcher, watch } from "node:fs";
import { access, type FileHandle, open, readdir, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pause } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { codeOf } from "../../protocol/errors.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { MachineApi } from "../contract.ts";
import { type FileInfo, MAX_LISTED } from "../files.ts";
import { copyInPlace, sharesEdits } from "./hard-links.ts";
import { awaitPermission } from "./permission.ts";

const PIECE_BYTES = 256 * 1024;
/** Polling backs up the watch, which misses changes on a network disk and in a folder that is recreated. */
const LOOK_MS = 1000;
/** macOS reports a write only once the file is closed. */
const HELD_OPEN_LOOK_MS = 100;
/** One save causes several events, which get this long to settle. */
const SETTLE_MS = 20;

export function files(home: string, canWatch: boolean): MachineApi["files"] {
  const full = (path: string): string => path.replace(/^~/, () => home);
  return {
    stat: ({ path }) => fileInfo(full(path)),
    read: ({ path, limit, start, end }) => read(full(path), limit, start, end),
    list: ({ path }) => list(full(path)),
    async *write({ path, ...options }, _signal, input) {
      yield await write(full(path), options, input ?? []);
    },
    watch: ({ path, heldOpen }, signal) => follow(full(path), canWatch, heldOpen ? HELD_OPEN_LOOK_MS : LOOK_MS, signal),
  };
}

async function fileInfo(path: string): Promise<FileInfo | null> {
  try {
    const [stats, real, writable] = await Promise.all([stat(path), realpath(path), isWritable(path)]);
    const kind = stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
    return { kind, real, size: stats.size, identity: `${stats.ino} ${stats.birthtimeMs}`, writable };
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return null;
    throw error;
  }
}

function isWritable(path: string): Promise<boolean> {
  return access(path, constants.W_OK).then(
    () => true,
    () => false,
  );
}

async function* read(
  path: string,
  limit: number,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<Uint8Array> {
  // Merely opening a device can act on it, and opening a FIFO waits.
  if (!(await stat(path)).isFile()) throw new RpcError("not_a_file", `${path} is not a regular file`);
  await using file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const stop = Math.min(end, (await file.stat()).size);
  if (stop - start > limit) throw new RpcError("too_large", `${path} is larger than ${limit / 2 ** 20} MiB`);
  for (let at = start; at < stop; ) {
    const piece = Buffer.allocUnsafe(Math.min(PIECE_BYTES, stop - at));
    const { bytesRead } = await file.read(piece, 0, piece.length, at);
    if (bytesRead === 0) return;
    at += bytesRead;
    yield piece.subarray(0, bytesRead);
  }
}

async function list(path: string): Promise<{ entries: { name: string; folder: boolean }[]; truncated: boolean }> {
  const all = await readdir(path, { withFileTypes: true });
  const entries = all.slice(0, MAX_LISTED).map(async (entry) => {
    const target = entry.isSymbolicLink() ? await stat(`${path}/${entry.name}`).catch(() => entry) : entry;
    return { name: entry.name, folder: target.isDirectory() };
  });
  return { entries: await Promise.all(entries), truncated: all.length > MAX_LISTED };
}

async function write(
  path: string,
  { over, exact, separate }: { over?: string | null; exact?: boolean; separate?: boolean },
  input: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): Promise<string> {
  const before = await fileInfo(path);
  if (before && before.kind !== "file") throw new RpcError("not_a_file", `${path} is not a regular file`);
  // A rename would get past the file's own mode.
  if (before?.writable === false) throw new RpcError("EACCES", `${path} is read-only`);
  const target = before?.real ?? path;
  const draft = join(dirname(target), `.ovvi-${crypto.randomUUID().slice(0, 8)}.tmp`);
  try {
    const hasher = new Bun.CryptoHasher("sha256");
    await using file = await open(draft, "wx", before ? 0o600 : 0o666);
    for await (const bytes of input) {
      hasher.update(bytes);
      await file.writeFile(bytes);
    }
    if (before) await copyOwnerAndMode(file, target);
    await file.sync();
    if (over !== undefined && over !== (await hashOf(target)))
      throw new RpcError("changed", `${path} has changed on disk`);
    if (exact && (target !== path || (await realpath(draft)) !== draft))
      throw new RpcError("ELOOP", `${path} now leads through a link`);
    if (!separate && sharesEdits(target)) copyInPlace(draft, target);
    else await rename(draft, target);
    return hasher.digest("hex");
  } finally {
    await rm(draft, { force: true });
  }
}

async function copyOwnerAndMode(file: FileHandle, from: string): Promise<void> {
  const { mode, uid, gid } = await stat(from);
  // Only root can give a file away.
  await file.chown(uid, gid).catch(() => {});
  await file.chmod(mode & 0o7777);
}

async function hashOf(path: string): Promise<string | null> {
  if (!(await fileInfo(path))) return null;
  const hasher = new Bun.CryptoHasher("sha256");
  for await (const bytes of read(path, Number.POSITIVE_INFINITY)) hasher.update(bytes);
  return hasher.digest("hex");
}

async function* follow(path: string, canWatch: boolean, lookMs: number, signal: AbortSignal): AsyncGenerator<string> {
  const hints = new Changes();
  const watchers = canWatch ? await watchersOf(path, hints) : [];
  try {
    let told: string | undefined;
    for await (const _ of hints.follow(signal, lookMs)) {
      if (told !== undefined) await pause(SETTLE_MS, signal);
      const version = await versionOf(path);
      if (version !== told) yield version;
      told = version;
    }
  } finally {
    for (const watcher of watchers) watcher?.close();
  }
}

async function watchersOf(path: string, hints: Changes): Promise<(FSWatcher | undefined)[]> {
  // The folder is watched, because editors save by renaming another file over this one.
  const names = new Set([path, await realpath(path).catch(() => path)]);
  const watchers = [...names].map((name) =>
    tryWatch(dirname(name), (changed) => changed === basename(name) && hints.announce()),
  );
  if ((await versionOf(path)).startsWith("folder")) watchers.push(tryWatch(path, () => hints.announce()));
  return Promise.all(watchers);
}

async function tryWatch(folder: string, changed: (name: string | null) => void): Promise<FSWatcher | undefined> {
  await awaitPermission(folder);
  try {
    return watch(folder, (_event, name) => changed(name)).on("error", () => {});
  } catch {
    return undefined;
  }
}

async function versionOf(path: string): Promise<string> {
  try {
    const stats = await stat(path);
    return `${stats.isDirectory() ? "folder" : "file"} ${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  } catch {
    return "";
  }
}
