import { lutimesSync } from "node:fs";
import { DETACHED_LIFETIME_MS, SWEEP_AGE_MS } from "../../src/protocol/limits.ts";
import { processes } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";
import type { Ledger } from "./ledger.ts";
import { isFree, type World } from "./world.ts";

const FOLDERS = ["rpc", "sandbox", "presence"].map((name) => `.cache/ovvi/${name}`);

function filesOf({ sites }: World): string[] {
  return sites.flatMap(({ home }) =>
    FOLDERS.flatMap((folder) => home.list(folder).map((name) => home.at(`${folder}/${name}`))),
  );
}

/** An orphan is nobody's descendant, but its command line or its environment still names its home. */
function processesOf({ sites }: World): string[] {
  const withEnvironments = process.platform === "darwin" ? "-axwwE" : "axwwe";
  const rows = Bun.spawnSync(["ps", withEnvironments, "-o", "pid=,args="]).stdout.toString().split("\n");
  const marked = rows
    .filter((row) => sites.some(({ home }) => row.includes(home.path)))
    .map((row) => Number.parseInt(row, 10));
  return processes().flatMap(({ pid, command }) =>
    marked.includes(pid) ? `process ${pid}, ${command.slice(0, 200)}` : [],
  );
}

function portsOf({ listeners, ports }: World): string[] {
  return [...listeners.map(({ pass }) => pass.port), ...ports].flatMap((port) => (isFree(port) ? [] : `port ${port}`));
}

async function lasting(find: () => string[]): Promise<string[]> {
  return until(() => find().length === 0).then(() => [], find);
}

/** Ages what the storm left, lets a listener sweep it, ends everything, and looks at what is still there. Gives how many files were swept. */
export async function sweepUp(world: World, ledger: Ledger): Promise<number> {
  await world.stopListeners();
  const mail = (): string[] => world.sites.flatMap(({ home }) => home.mail());
  const swept = mail().length;
  const longAgo = new Date(Date.now() - DETACHED_LIFETIME_MS - SWEEP_AGE_MS);
  for (const path of filesOf(world)) {
    try {
      lutimesSync(path, longAgo, longAgo);
    } catch {
      // A relay removes its presence file as it ends.
    }
  }
  for (const listener of world.listeners.slice(0, 1)) {
    await listener.start();
    await listener.connected();
  }
  await lasting(mail);
  await world.stopListeners();
  await Promise.all(world.sites.flatMap(({ herdr, tmux }) => [herdr.stop(), tmux.stop()]));
  const left = await lasting(() => [...processesOf(world), ...portsOf(world), ...filesOf(world)]);
  for (const what of left) ledger.find("left", what);
  return swept;
}
