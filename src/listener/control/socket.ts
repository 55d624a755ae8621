import { chmodSync, lstatSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { removeFile } from "../../client/files.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { REVISION, VERSION } from "../../protocol/release.ts";
import { RESTART_ADVICE } from "../../protocol/version.ts";
import { Caller, remoteApi } from "../../rpc/caller.ts";
import { serveChannel } from "../../rpc/server.ts";
import { SocketStream } from "../../rpc/socket.ts";
import { type ControlApi, controlContract } from "./contract.ts";

/** macOS allows 104 bytes with the final NUL, and Linux 108. */
const MAX_SOCKET_PATH = 100;

export function controlSocketPath(stateFolder: string): string {
  const path = `${stateFolder}/control.sock`;
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH) return path;
  // The path avoids TMPDIR, which differs between a service and a shell.
  return `/tmp/ovvi-${process.getuid?.()}/${Bun.SHA256.hash(stateFolder, "hex").slice(0, 16)}.sock`;
}

function checkFolder(folder: string): void {
  const stats = lstatSync(folder);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return;
  throw new OvviError("failed", `${folder} must be a folder that only you can open`);
}

/** The caller must hold the state's lock, because this function removes whatever socket is there. */
export function serveControl(stateFolder: string, api: ControlApi): { close(): void } {
  const path = controlSocketPath(stateFolder);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (dirname(path) !== stateFolder) checkFolder(dirname(path));
  removeFile(path);
  const server = SocketStream.listen(path, (connection) => {
    // A caller that breaks the wire format loses its connection, and that is all.
    serveChannel(connection.channel(), controlContract, api).catch(() => {});
  });
  chmodSync(path, 0o600);
  return {
    close() {
      server.stop(true);
      removeFile(path);
    },
  };
}

export interface Control extends ControlApi {
  caller: Caller;
}

/** Like `connectAnyListener`, but refuses a listener of another revision, whose methods may mean something else. */
export async function connectControl(stateFolder: string): Promise<Control | undefined> {
  const control = await connectAnyListener(stateFolder);
  if (!control) return undefined;
  const { version, revision } = await control.listener.describe({});
  if (revision === REVISION) return control;
  control.caller.close("done");
  const [age, advice] = revision < REVISION ? ["older", RESTART_ADVICE] : ["newer", "update this ovvi"];
  throw new OvviError("failed", `the running listener (${version}) is ${age} than this ovvi (${VERSION}); ${advice}`);
}

/**
 * Returns undefined when no listener runs on this state folder, and throws when that cannot be known. Only
 * `listener.describe` and `events.watch` are the same in every revision.
 */
export async function connectAnyListener(stateFolder: string): Promise<Control | undefined> {
  const path = controlSocketPath(stateFolder);
  const connection = await SocketStream.open({ unix: path }).catch((error: unknown) => {
    if (!isDenial(error) || isAbsent(path)) return undefined;
    const cause = `connecting to the listener's socket ${path} is not permitted (${codeOf(error)}), as in a sandbox`;
    throw new OvviError("failed", `${cause}; run this outside the sandbox`);
  });
  if (!connection) return undefined;
  if (dirname(path) !== stateFolder) checkFolder(dirname(path));
  const caller = new Caller(connection.channel());
  return { ...remoteApi(controlContract, () => caller), caller };
}

function isDenial(error: unknown): boolean {
  return codeOf(error) === "EPERM" || codeOf(error) === "EACCES";
}

function isAbsent(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}
