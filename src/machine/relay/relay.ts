import { existsSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { aborted } from "../../async/abort.ts";
import { homeFolder } from "../../client/host.ts";
import { messageOf } from "../../protocol/errors.ts";
import { binFolder, cacheFolder, reviewsFolder } from "../../protocol/paths.ts";
import type { Api } from "../../rpc/contract.ts";
import { type Channel, RpcError } from "../../rpc/frames.ts";
import { serveChannel } from "../../rpc/server.ts";
import { BINARY_GONE, OWN_HELLO, type Removal, relayContract } from "../link.ts";
import { CACHE_LAYOUT } from "../local/cache-layout.ts";
import { type LocalOptions, localApi } from "../local/index.ts";
import { loginPath } from "../local/login.ts";
import { stillThere } from "../local/own-binary.ts";
import { clear, leftLines, removeIfEmpty, removeOwn, survey } from "../local/own-files.ts";
import { PresenceFile } from "../local/presence.ts";
import { isLinkTo, linkPrograms, programLinks } from "../local/programs.ts";
import { REVIEWS_LAYOUT } from "../local/reviews.ts";
import { installShim } from "../local/shim.ts";
import { worktreeMarks } from "../local/worktree-marks.ts";
import { LOCAL_ID } from "../machine.ts";
import { leaseFolder, RelayLeases } from "./leases.ts";

export interface RelayOptions extends LocalOptions {
  /** Undoes every agent's setup here, or none. Returns the agents that had one, and a line for each entry left. */
  undoSetups(): Promise<{ agents: string[]; left: string[] }>;
}

/** Offers this machine to the listener at the other end of `channel`, until that ends. */
export async function serveRelay(channel: Channel, options: RelayOptions, signal: AbortSignal): Promise<void> {
  const machine = localApi(options);
  try {
    await Promise.race([serveChannel(channel, relayContract, { ...machine, link: linkApi(options) }), aborted(signal)]);
  } finally {
    await machine.presence.leave({});
  }
}

function linkApi({ env, listener, executable, warn, undoSetups }: RelayOptions): Api<typeof relayContract>["link"] {
  const home = homeFolder(env);
  const leases = new RelayLeases(home, listener);
  const presence = new PresenceFile(home, listener);
  const shim = `${binFolder(home)}/ovvi`;
  const command = `${home}/.local/bin/ovvi`;
  const commandStats = (): ReturnType<typeof lstatSync> => lstatSync(command, { throwIfNoEntry: false });
  let claimedAs: string | undefined;

  function keepInOrder(machine: string, moment: "connect" | "tidy"): void {
    try {
      if (moment === "connect" || !existsSync(leaseFolder(home))) leases.claim(machine, executable);
      installShim(home, executable, moment);
      if (moment === "connect") leases.prune();
      // An earlier release linked only the shim.
      if (moment === "connect" && isLinkTo(command, shim)) linkPrograms(home);
    } catch (error) {
      // A full disk must not keep the link down, or nobody would hear of it.
      if (moment === "connect") warn(`cannot keep ${cacheFolder(home)} in order: ${messageOf(error)}`);
    }
  }

  async function remove(): Promise<Removal> {
    claimedAs = undefined;
    if (leases.release()) {
      leases.prune();
      return { left: "another listener uses it", undone: [], kept: [] };
    }
    let setups: Awaited<ReturnType<typeof undoSetups>>;
    try {
      setups = await undoSetups();
    } catch (error) {
      // The hooks still run the shim, and it is also the way to remove them.
      return { left: `an agent's setup still needs it (${messageOf(error)})`, undone: [], kept: [] };
    }
    const cache = survey(cacheFolder(home), CACHE_LAYOUT);
    const reviews = survey(reviewsFolder(home), REVIEWS_LAYOUT);
    const others = [...cache.others, ...reviews.others];
    const strangers = commandStats() && !isLinkTo(command, shim) ? [command, ...others] : others;
    const outcome = { undone: setups.agents, kept: [...setups.left, ...leftLines(strangers)] };
    try {
      for (const link of [...(isLinkTo(command, shim) ? [command] : []), ...programLinks(home)]) removeOwn(link);
      for (const mark of await worktreeMarks(home)) removeOwn(mark);
      clear(cache);
      clear(reviews);
      removeIfEmpty(dirname(reviews.folder));
      return { left: null, ...outcome };
    } catch (error) {
      return { left: messageOf(error), ...outcome };
    }
  }

  return {
    async hello() {
      return { ...OWN_HELLO, occupant: presence.own()?.remote === false ? LOCAL_ID : leases.earlier()?.machine };
    },
    async claim({ machine }) {
      claimedAs = machine;
      keepInOrder(machine, "connect");
    },
    async ping() {
      if (claimedAs === undefined) return;
      if (!existsSync(stillThere(executable)) && !existsSync(`${binFolder(home)}/current`)) {
        throw new RpcError(BINARY_GONE, "ovvi's binary was deleted there, and is being put back");
      }
      keepInOrder(claimedAs, "tidy");
    },
    async install() {
      mkdirSync(dirname(command), { recursive: true });
      if (!commandStats()) symlinkSync(shim, command);
      linkPrograms(home);
      return { shim, onPath: (await loginPath(env)).some((folder) => folder.replace(/\/$/, "") === dirname(command)) };
    },
    remove,
  };
}
