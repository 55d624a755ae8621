import { codeOf } from "../../protocol/errors.ts";
import type { Environment } from "../../protocol/paths.ts";
import type { Platform } from "../../protocol/platform.ts";
import type { MachineRecord } from "../../store/machines.ts";
import type { Binaries } from "./binaries.ts";
import { askPlatform, chooseRelay } from "./deploy.ts";
import { LinkFault } from "./fault.ts";
import { blameKeyAgent } from "./key-agent.ts";
import { Link } from "./link.ts";
import { type Route, shellCommand } from "./route.ts";
import { RemoteShell } from "./shell.ts";
import { upload } from "./upload.ts";

export interface Progress {
  sent: number;
  size: number;
}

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
  progress: (progress: Progress) => void,
): Promise<Link> {
  let shared = false;
  for (let uploaded = false; ; uploaded = true) {
    const open = (): Promise<[RemoteShell, Platform]> => logIn(record, shared, context.env, signal);
    const [shell, platform] = await open().catch((error: unknown) => {
      // The second and last try. A host that wants a code at each login can be reached through the user's own master.
      if (codeOf(error) !== "needs_login" || record.target === null || shared) throw error;
      shared = true;
      return open();
    });
    try {
      const choice = await chooseRelay(shell, platform, context.binaries, record.binary);
      if ("program" in choice) return await startRelay(shell, choice.program, record.id, context);
      if (uploaded) throw new LinkFault("incompatible", "the uploaded binary is not an ovvi, or does not stay there");
      await upload(shell, choice.missing, (sent) => progress({ sent, size: choice.missing.size }));
      await shell.close();
    } catch (error) {
      await shell.close();
      throw error;
    }
  }
}

async function logIn(
  route: Route,
  shared: boolean,
  env: Environment,
  signal: AbortSignal,
): Promise<[RemoteShell, Platform]> {
  const shell = new RemoteShell(shellCommand(route, shared), env, signal);
  try {
    const login = askPlatform(shell);
    return [shell, await (route.target === null ? login : blameKeyAgent(login, route.target, env))];
  } catch (error) {
    await shell.close();
    throw error;
  }
}

async function startRelay(shell: RemoteShell, program: string, id: string, context: DialContext): Promise<Link> {
  await shell.ask(`cd; say starting; exec ${program} relay ${context.listener}`);
  const link = new Link(shell);
  const occupant = await shell.within(link.shakeHands());
  const twin = occupant !== undefined && occupant !== id && context.nameOf(occupant);
  if (twin) throw new LinkFault("incompatible", `that is the same account on the same host as ${twin}`);
  if (link.offers("link.claim")) await shell.within(link.api.link.claim({ machine: id }));
  return link;
}
