import type { dlopen, Library } from "bun:ffi";

/**
 * Linux's own file calls, because loading `node:fs` takes longer than all the rest of a call. Each function here gives
 * false or undefined if anything at all goes wrong, and leaves nothing behind. Its caller then does the same with
 * `node:fs`, which names the fault.
 */
const SYMBOLS = {
  open: { args: ["ptr", "i32", "i32"], returns: "i32" },
  close: { args: ["i32"], returns: "i32" },
  read: { args: ["i32", "ptr", "usize"], returns: "i32" },
  write: { args: ["i32", "ptr", "usize"], returns: "i32" },
  access: { args: ["ptr", "i32"], returns: "i32" },
  rename: { args: ["ptr", "ptr"], returns: "i32" },
  unlink: { args: ["ptr"], returns: "i32" },
  statx: { args: ["i32", "ptr", "i32", "u32", "ptr"], returns: "i32" },
  getdents64: { args: ["i32", "ptr", "usize"], returns: "i32" },
} as const;

const [O_WRONLY, O_CREAT, O_EXCL, O_NONBLOCK, O_CLOEXEC] = [0o1, 0o100, 0o200, 0o4000, 0o2000000];
const O_NOFOLLOW = process.arch === "arm64" ? 0o100000 : 0o400000;
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AT_EMPTY_PATH, STATX_ALL] = [-100, 0x100, 0x1000, 0xfff];
const [S_IFMT, S_IFREG] = [0o170000, 0o100000];
/** The offsets in `struct statx` and `struct linux_dirent64`, which are the same on every processor. */
const STATX = { length: 256, nlink: 16, mode: 28, ino: 32, size: 40, btime: 80, mtime: 112 };
const DIRENT = { reclen: 16, name: 19 };
const PAGE_BYTES = 4096;

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

export class Libc {
  private constructor(private readonly calls: Library<typeof SYMBOLS>["symbols"]) {}

  /** Undefined on macOS, and with a C library that lacks one of the calls: musl, or glibc before 2.30. */
  static load(name = "libc.so.6"): Libc | undefined {
    if (process.platform !== "linux") return undefined;
    try {
      // What `bun:ffi` wraps. Loading that module would add a twentieth to a call.
      const { FFI } = Bun as unknown as { FFI: { dlopen: typeof dlopen } };
      // Unlike the wrapper, it returns its error.
      const library = FFI.dlopen(name, SYMBOLS);
      return library instanceof Error ? undefined : new Libc(library.symbols);
    } catch {
      return undefined;
    }
  }

  exists(path: string): boolean {
    return this.calls.access(cString(path), 0) === 0;
  }

  rename(from: string, to: string): boolean {
    return this.calls.rename(cString(from), cString(to)) === 0;
  }

  remove(path: string): void {
    this.calls.unlink(cString(path));
  }

  /** Gives how many bytes were written. */
  write(descriptor: number, bytes: Uint8Array): number {
    return bytes.length > 0 ? Math.max(0, this.calls.write(descriptor, bytes, bytes.length)) : 0;
  }

  create(path: string, data: string | Uint8Array, mode: number): boolean {
    const descriptor = this.calls.open(cString(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor < 0) return false;
    const bytes = typeof data === "string" ? encoder.encode(data) : data;
    const written = this.write(descriptor, bytes);
    if (this.calls.close(descriptor) === 0 && written === bytes.length) return true;
    this.remove(path);
    return false;
  }

  /** At most `limit` bytes of a regular file with one link. One in `/proc` claims to be empty, so all of `limit` is tried. */
  read(path: string, limit: number): Uint8Array | undefined {
    return this.whileOpen(path, (descriptor) => {
      const stats = this.stats(descriptor, "", AT_EMPTY_PATH);
      if (!stats || (stats.getUint16(STATX.mode, true) & S_IFMT) !== S_IFREG || stats.getUint32(STATX.nlink, true) > 1)
        return undefined;
      const bytes = new Uint8Array(Math.min(numberAt(stats, STATX.size) || PAGE_BYTES, limit));
      const length = this.calls.read(descriptor, bytes, bytes.length);
      return length < 0 ? undefined : bytes.subarray(0, length);
    });
  }

  /** In milliseconds since 1970, of the name itself if it is a link. */
  modified(path: string): number | undefined {
    const stats = this.stats(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
    return stats && timeAt(stats, STATX.mtime);
  }

  birth(path: string): { ino: number; birthtimeMs: number } | undefined {
    const stats = this.stats(AT_FDCWD, path, 0);
    return stats && { ino: numberAt(stats, STATX.ino), birthtimeMs: timeAt(stats, STATX.btime) };
  }

  names(folder: string): string[] | undefined {
    return this.whileOpen(`${folder}/`, (descriptor) => {
      const names: string[] = [];
      const bytes = new Uint8Array(PAGE_BYTES);
      const view = new DataView(bytes.buffer);
      for (;;) {
        const length = this.calls.getdents64(descriptor, bytes, bytes.length);
        if (length <= 0) return length === 0 ? names : undefined;
        for (let at = 0; at < length; at += view.getUint16(at + DIRENT.reclen, true)) {
          const name = decoder.decode(bytes.subarray(at + DIRENT.name, bytes.indexOf(0, at + DIRENT.name)));
          if (name !== "." && name !== "..") names.push(name);
        }
      }
    });
  }

  private stats(descriptor: number, path: string, flags: number): DataView | undefined {
    const bytes = new Uint8Array(STATX.length);
    const failed = this.calls.statx(descriptor, cString(path), flags, STATX_ALL, bytes);
    return failed ? undefined : new DataView(bytes.buffer);
  }

  private whileOpen<Result>(path: string, use: (descriptor: number) => Result): Result | undefined {
    const descriptor = this.calls.open(cString(path), O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0);
    if (descriptor < 0) return undefined;
    try {
      return use(descriptor);
    } finally {
      this.calls.close(descriptor);
    }
  }
}

/** A NUL would cut the path short, so such a path becomes one that names nothing. */
function cString(path: string): Uint8Array {
  return encoder.encode(path.includes("\0") ? "\0" : `${path}\0`);
}

function numberAt(view: DataView, offset: number): number {
  return view.getUint32(offset, true) + view.getInt32(offset + 4, true) * 2 ** 32;
}

function timeAt(view: DataView, offset: number): number {
  return numberAt(view, offset) * 1000 + view.getUint32(offset + 8, true) / 1e6;
}
