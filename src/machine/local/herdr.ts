import { existsSync, readdirSync, statSync } from "node:fs";
import { pause } from "../../async/abort.ts";
import { homeFolder } from "../../client/host.ts";
import { baseFolder } from "../../config/folders.ts";
import { sessionNameOf } from "../../protocol/pane.ts";
import type { Environment } from "../../protocol/paths.ts";
import type { HerdrSocket, MachineApi } from "../contract.ts";

const LOOK_MS = 1000;

/** Finds herdr's sessions by their sockets, so the program need not be on this process's `PATH`. */
export function herdrSockets(env: Environment): MachineApi["herdr"] {
  const roots = new Set([`${baseFolder(env, "XDG_CONFIG_HOME", ".config")}/herdr`, `${homeFolder(env)}/.config/herdr`]);

  function find(): (HerdrSocket & { started: number })[] {
    const paths = [...roots].flatMap((root) => {
      const named = existsSync(`${root}/sessions`) ? readdirSync(`${root}/sessions`) : [];
      return [`${root}/herdr.sock`, ...named.map((name) => `${root}/sessions/${name}/herdr.sock`)];
    });
    return [...new Set([...paths, env.HERDR_SOCKET_PATH ?? ""])].flatMap((socket) => {
      const stats = existsSync(socket) ? statSync(socket, { throwIfNoEntry: false }) : undefined;
      return stats?.isSocket() ? { name: sessionNameOf(socket) ?? "default", socket, started: stats.mtimeMs } : [];
    });
  }

  return {
    sockets: async () => find(),
    async *watch(_params, signal) {
      let last = "";
      do {
        const found = find();
        if (JSON.stringify(found) !== last) yield found;
        last = JSON.stringify(found);
      } while (await pause(LOOK_MS, signal));
    },
  };
}
