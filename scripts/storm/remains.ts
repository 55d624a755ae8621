import { lutimesSync, readFileSync } from "node:fs";
import { DETACHED_LIFETIME_MS, SWEEP_AGE_MS } from "../../src/protocol/limits.ts";
import { processes } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";
import type { Breach } from "./audit.ts";
import type { World } from "./world.ts";

const FOLDERS = ["rpc", "sandbox", "presence"].map((name) => `.cache/ovvi/${name}`);

function filesOf({ sites }: World): string[] {
  return sites.flatMap(({ home }) =>
    FOLDERS.flatMap((folder) => home.list(folder).map((name) => home.at(`${folder}/${name}`))),
  );
}

/** Empty where there is no `/proc`, so that only the command line tells. */
function environmentOf(pid: number): string {
  try {
    return readFileSync(`/proc/${pid}/environ`, "utf8");
  } catch {
    return "";
  }
}

/** An orphan is nobody's descendant, but it still names its home. */
function processesOf({ sites }: World): string[] {
  return processes().flatMap(({ pid, command }) => {
    const marks = `${command} ${environmentOf(pid)}`;
    return sites.some(({ home }) => marks.includes(home.path)) ? `process ${pid}, ${command.slice(0, 200)}` : [];
  });
}

function portsOf({ listeners }: World): string[] {
  return listeners.flatMap(({ port }) => {
    try {
      Bun.listen({ hostname: "127.0.0.1", port, socket: { data() {} } }).stop(true);
      return [];
    } catch {
      return `port ${port}`;
    }
  });
}

async function lasting(find: () => string[]): Promise<string[]> {
  return until(() => find().length === 0).then(() => [], find);
}

/** Ages what the storm left, lets a listener sweep it, ends everything, and looks at what is still there. */
export async function sweepUp(world: World): Promise<{ swept: number; breaches: Breach[] }> {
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
  await Promise.all(world.sites.map(({ herdr }) => herdr.stop()));
  const left = await lasting(() => [...processesOf(world), ...portsOf(world), ...filesOf(world)]);
  return { swept, breaches: left.map((what): Breach => ["left", what]) };
}
