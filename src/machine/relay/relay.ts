import { lstatSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { aborted } from "../../async/abort.ts";
import { removeFile } from "../../client/files.ts";
import { homeFolder } from "../../client/host.ts";
import { messageOf } from "../../protocol/errors.ts";
import { binFolder, cacheFolder } from "../../protocol/paths.ts";
import type { Api } from "../../rpc/contract.ts";
import type { Channel } from "../../rpc/frames.ts";
import { serveChannel } from "../../rpc/server.ts";
import { ownHello, relayContract } from "../link.ts";
import { type LocalOptions, localApi } from "../local/index.ts";
import { loginPath } from "../local/login.ts";
import { PresenceFile } from "../local/presence.ts";
import { installShim } from "../local/shim.ts";
import { LOCAL_ID } from "../machine.ts";
import { RelayLeases } from "./leases.ts";

/** Offers this machine to the listener at the other end of `channel`, until that ends. */
export async function serveRelay(channel: Channel, options: LocalOptions, signal: AbortSignal): Promise<void> {
  const machine = localApi(options);
  try {
    await Promise.race([serveChannel(channel, relayContract, { ...machine, link: linkApi(options) }), aborted(signal)]);
  } finally {
    await machine.presence.leave({});
  }
}

function linkApi({ env, listener, executable, warn }: LocalOptions): Api<typeof relayContract>["link"] {
  const home = homeFolder(env);
  const leases = new RelayLeases(home, listener);
  const presence = new PresenceFile(home, listener);
  const shim = `${binFolder(home)}/ovvi`;
  const command = `${home}/.local/bin/ovvi`;
  const commandStats = (): ReturnType<typeof lstatSync> => lstatSync(command, { throwIfNoEntry: false });

  return {
    async hello() {
      return { ...ownHello(), occupant: presence.own()?.remote === false ? LOCAL_ID : leases.earlier()?.machine };
    },
    async claim({ machine }) {
      try {
        leases.claim(machine, executable);
        installShim(home, executable, "connect");
        leases.prune();
      } catch (error) {
        // A full disk must not keep the link down, or nobody would hear of it.
        warn(`cannot keep ${cacheFolder(home)} in order: ${messageOf(error)}`);
      }
    },
    async ping() {},
    async install() {
      mkdirSync(dirname(command), { recursive: true });
      if (!commandStats()) symlinkSync(shim, command);
      return { shim, onPath: (await loginPath(env)).some((folder) => folder.replace(/\/$/, "") === dirname(command)) };
    },
    async uninstall() {
      if (leases.release()) {
        leases.prune();
        return false;
      }
      if (commandStats()?.isSymbolicLink() && readlinkSync(command) === shim) removeFile(command);
      leases.clear();
      return true;
    },
  };
}
