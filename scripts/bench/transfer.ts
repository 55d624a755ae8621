import "../../test/support/release.ts";
import { rmSync } from "node:fs";
import type { Home } from "../../test/support/home.ts";
import { Laptop, relaysOf } from "../../test/support/laptop.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { residentMegabytes } from "../../test/support/process.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { type Report, round } from "./report.ts";
import { info, summarise } from "./timing.ts";

const FILE_MEGABYTES = 1000;
const CALL_EVERY_MS = 250;

export interface Scene {
  laptop: Laptop;
  /** Added as the machine `box`. */
  host: Home;
  machine: string;
  window: PairedWindow;
  /** The file to move, on the laptop for an upload and on the host for a download. */
  source: string;
}

/** Times `move`, which gives the path where the file arrived, against `scp` of the same file over the same ssh. */
export async function transfer(
  report: Report,
  direction: "upload" | "download",
  move: (scene: Scene) => Promise<string>,
): Promise<void> {
  await using laptop = new Laptop();
  const host = await sshHost(laptop, "box");
  await laptop.listen();
  await laptop.add("box");
  const window = await PairedWindow.open(laptop);
  const [from, to] = direction === "upload" ? [laptop, host] : [host, laptop];
  const source = from.at("large.bin");
  await from.run(["sh", "-c", `head -c ${FILE_MEGABYTES}000000 /dev/urandom > large.bin`]);

  const copy = to.at("copy.bin");
  const ends = direction === "upload" ? [source, `box:${copy}`] : [`box:${source}`, copy];
  const scp = await watched(host, {}, async () => {
    // The host has no sftp server, so this is scp's own protocol.
    const { code, stderr } = await laptop.run(["scp", "-O", "-F", laptop.at(".ssh/config"), ...ends]);
    if (code !== 0) throw new Error(stderr);
  });
  rmSync(copy);

  const { id: machine } = await laptop.machine("box");
  const sides = { listener: laptop.listener.pid, relay: relaysOf(host)[0] ?? 0 };
  const own = await watched(host, sides, () => move({ laptop, host, machine, window, source }));
  report.ratio(`the ${direction} of 1 GB, against scp`, own.ms, scp.ms, 2);
  report.check("its hash", (await hashOf(own.result)) === (await hashOf(source)), "compared with the source's");
  report.atMost("the longest delay to a call beside it", own.delay, 100, " ms", `${round(scp.delay)} ms beside scp`);
  for (const [name, most] of Object.entries(own.growth)) report.atMost(`the ${name}'s growth`, most, 50, " MB");
}

/** Does the work while it makes calls from the host, and samples the memory of those processes. */
async function watched<Result>(
  host: Home,
  pids: Record<string, number>,
  work: () => Promise<Result>,
): Promise<{ result: Result; ms: number; delay: number; growth: Record<string, number> }> {
  const call = info(host);
  const quiet: number[] = [];
  for (let n = 0; n < 10; n++) quiet.push(await call());
  const sides = Object.entries(pids).map(([name, pid]) => ({ name, pid, start: residentMegabytes(pid), most: 0 }));
  const start = performance.now();
  const working = work().then((result) => ({ result, ms: performance.now() - start }));
  let slowest = 0;
  while (Bun.peek.status(working) === "pending") {
    slowest = Math.max(slowest, await call());
    for (const side of sides) side.most = Math.max(side.most, residentMegabytes(side.pid) - side.start);
    await Bun.sleep(CALL_EVERY_MS);
  }
  const growth = Object.fromEntries(sides.map(({ name, most }) => [name, most]));
  return { ...(await working), delay: slowest - summarise(quiet).median, growth };
}

async function hashOf(path: string): Promise<string> {
  const hasher = new Bun.CryptoHasher("sha256");
  for await (const bytes of Bun.file(path).stream()) hasher.update(bytes);
  return hasher.digest("hex");
}
