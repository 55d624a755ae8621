import "../../test/support/release.ts";
import { Binaries } from "../../src/machine/remote/binaries.ts";
import { dial } from "../../src/machine/remote/dial.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { descendantsOf, residentMegabytes } from "../../test/support/process.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { until } from "../../test/support/wait.ts";
import { type Report, round } from "./report.ts";

const STREAM_BYTES = 100e6;

/** Serves that many bytes to whoever connects, from a process that is not measured. */
const SOURCE = `require("node:net").createServer((socket) => socket.end(Buffer.alloc(${STREAM_BYTES}, "ovvi"))).listen("source")`;

/** This process plays the listener's side of a real link. */
export async function stream(report: Report): Promise<void> {
  if (process.platform !== "linux") return report.tell("memory", "measured on Linux only");
  await using laptop = new Home();
  const host = await sshHost(laptop, "box");
  host.spawn([process.execPath, "-e", SOURCE]);
  await until(() => host.list(".").includes("source"));
  const { env } = laptop;
  const stop = new AbortController();
  const link = await dial(
    { id: "box", name: "box", target: "box", via: null, binary: null },
    { env, listener: "bench", binaries: new Binaries(OVVI, env, () => undefined), nameOf: () => undefined },
    stop.signal,
    () => {},
  );
  laptop.defer(() => link.close("done"));
  const relay = descendantsOf(process.pid).find(({ command }) => command.endsWith(" relay bench"))?.pid ?? 0;
  Bun.gc(true);
  const sides = { listener: process.pid, relay };
  const growth = Object.entries(sides).map(([name, pid]) => ({ name, pid, start: residentMegabytes(pid), most: 0 }));

  let received = 0;
  let slowest = 0;
  const start = performance.now();
  const reading = (async () => {
    const source = { path: host.at("source"), greeting: new Uint8Array() };
    for await (const chunk of link.api.socket.exchange(source, stop.signal)) received += chunk.length;
  })();
  while (Bun.peek.status(reading) === "pending") {
    const asked = performance.now();
    await link.api.link.ping({});
    slowest = Math.max(slowest, performance.now() - asked);
    for (const side of growth) side.most = Math.max(side.most, residentMegabytes(side.pid) - side.start);
    await Bun.sleep(5);
  }
  await reading;
  report.check(
    "a 100 MB stream",
    received === STREAM_BYTES,
    `${received} bytes in ${round(performance.now() - start)} ms`,
  );
  report.atMost("the slowest call beside it", slowest, 100, " ms");
  for (const { name, most } of growth) report.atMost(`the ${name}'s growth`, most, 50, " MB");
}
