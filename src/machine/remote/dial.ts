import { codeOf } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import type { Platform } from "../../protocol/platform.ts";
import type { MachineRecord } from "../../store/machines.ts";
import type { Binaries, Binary } from "./binaries.ts";
import { askPlatform, chooseRelay, findOldCopy } from "./deploy.ts";
import { LinkFault, OptionFault } from "./fault.ts";
import { blameKeyAgent } from "./key-agent.ts";
import { Link } from "./link.ts";
import { MIN_PATCHED_BYTES, patchFor } from "./patch.ts";
import { type Route, type SshMode, shellCommand } from "./route.ts";
import { RemoteShell } from "./shell.ts";
import { upload, wholePayload } from "./upload.ts";

export interface DialProgress {
  sent: number;
  size: number;
}

/** How a missing binary is sent next. */
type Attempt = "patch" | "whole" | "none";

/** What all dials of one listener share. */
export interface DialContext {
  env: Environment;
  listener: string;
  binaries: Binaries;
  /** The name of the machine with that id, if the listener has one. */
  nameOf(id: string): string | undefined;
}

/** Connects to a machine, puts a binary there if it has none that will do, and starts the relay. */
export async function dial(
  record: MachineRecord,
  context: DialContext,
  signal: AbortSignal,
  progress: (progress: DialProgress) => void,
): Promise<Link> {
  const mode = { shared: false, oldClient: false };
  let next: Attempt = "patch";
  for (;;) {
    const [shell, platform] = await logIn(record, mode, context.env, signal);
    try {
      const choice = await chooseRelay(shell, platform, context.binaries, record.binary);
      if ("program" in choice) return await startRelay(shell, choice.program, record.id, context);
      if (next === "none")
        throw new LinkFault("incompatible", "the uploaded binary is not an ovvi, or does not stay there");
      next = await sendBinary(shell, platform, choice.missing, next, progress);
      await shell.close();
    } catch (error) {
      await shell.close();
      throw error;
    }
  }
}

/** Sends the binary and returns what to try next. After a failed patch that is the whole file, if it could help. */
async function sendBinary(
  shell: RemoteShell,
  platform: Platform,
  binary: Binary,
  attempt: Attempt,
  progress: (progress: DialProgress) => void,
): Promise<Attempt> {
  const old = attempt === "patch" && binary.size >= MIN_PATCHED_BYTES && (await findOldCopy(shell, platform));
  if (old) {
    try {
      const patch = await patchFor(shell, binary, old);
      if (patch) {
        await upload(shell, binary, patch, (sent) => progress({ sent, size: patch.size }));
        return "none";
      }
    } catch (error) {
      if (codeOf(error) === "incompatible") throw error;
      return "whole";
    }
  }
  await upload(shell, binary, wholePayload(binary), (sent) => progress({ sent, size: binary.size }));
  return "none";
}

/** Logs in, and changes `mode` to whatever worked, for the dial's later logins. */
async function logIn(
  route: Route,
  mode: SshMode,
  env: Environment,
  signal: AbortSignal,
): Promise<[RemoteShell, Platform]> {
  const shell = new RemoteShell(shellCommand(route, mode), env, signal);
  try {
    const login = askPlatform(shell);
    return [shell, await (route.target === null ? login : blameKeyAgent(login, route.target, env))];
  } catch (error) {
    await shell.close();
    if (route.target === null) throw error;
    if (error instanceof OptionFault && !mode.oldClient) mode.oldClient = true;
    // This retry is the last. A host that wants a code each time can be reached through the user's own ssh master.
    else if (codeOf(error) === "needs_login" && !mode.shared) mode.shared = true;
    else throw error;
    return logIn(route, mode, env, signal);
  }
}

async function startRelay(shell: RemoteShell, program: string, id: string, context: DialContext): Promise<Link> {
  await shell.ask(`cd; say starting; exec ${program} relay ${context.listener}`);
  const link = new Link(shell);
  const occupant = await shell.within(link.shakeHands());
  const twin = occupant !== undefined && occupant !== id && context.nameOf(occupant);
  if (twin) throw new LinkFault("incompatible", `that is the same account on the same host as ${twin}`);
  await shell.within(link.api.link.claim({ machine: id }));
  return link;
}
