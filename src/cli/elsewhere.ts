import { existsSync } from "node:fs";
import { homeFolder, hostName } from "../client/host.ts";
import { readPresence } from "../client/presence.ts";
import { print, STDERR } from "../client/stdio.ts";
import { stateFolder } from "../config/folders.ts";
import type { ControlApi } from "../listener/control/contract.ts";
import { connectControl } from "../listener/control/socket.ts";
import { leaseFolder } from "../machine/relay/leases.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Environment } from "../protocol/paths.ts";

/** Says where to run `verb`, if this machine was added to another computer's listener and runs none itself. */
export function adviceIfRemote(verb: string, env: Environment): string | undefined {
  const home = homeFolder(env);
  const listeners = readPresence(home, hostName());
  if (listeners.some(({ remote }) => !remote)) return undefined;
  if (listeners.length === 0 && !existsSync(leaseFolder(home))) return undefined;
  return `this machine's listener is on another computer; run \`ovvi ${verb}\` there`;
}

/** Tells the person if the listener is elsewhere. Throws then, unless a listener once ran here and left a store. */
export function pointToListener(verb: string, env: Environment): void {
  const advice = adviceIfRemote(verb, env);
  if (advice === undefined) return;
  if (!existsSync(`${stateFolder(env)}/listener.lock`)) throw new OvviError("no_ovvi", advice);
  print(STDERR, `ovvi: ${advice}\n`);
}

/** Connects to this computer's listener, for a verb that cannot work without it. */
export async function runningListener(verb: string, env: Environment): Promise<ControlApi> {
  const control = await connectControl(stateFolder(env));
  if (control) return control;
  throw new OvviError("no_ovvi", adviceIfRemote(verb, env) ?? "no listener runs here; start one with `ovvi serve`");
}
