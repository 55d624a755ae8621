import "../../test/support/release.ts";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { ports } from "../../src/machine/local/ports.ts";
import { ROOT } from "../../test/support/home.ts";
import { Laptop } from "../../test/support/laptop.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { freePort } from "../../test/support/port.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { until } from "../../test/support/wait.ts";
import { type Report, round } from "./report.ts";
import { race, type Trial } from "./timing.ts";

const MEGABYTES = 300;
const ROUND_TRIP_MS = 50;

export async function forward(report: Report): Promise<void> {
  if (!Bun.which("unshare") || !Bun.spawnSync(["unshare", "--net", "true"]).success)
    return report.tell("not measured", "a host with a loopback of its own needs Linux and root");
  await using laptop = new Laptop();
  await laptop.listen();
  const window = await PairedWindow.open(laptop);

  const near = await reach(laptop, window, "near", "");
  const bulk = await race({ own: () => download(near.own), ssh: () => download(near.ssh) }, 3);
  report.ratio(`${MEGABYTES} MB through a forward, against ssh -L`, bulk.own.median, bulk.ssh.median, 2);

  const far = await reach(laptop, window, "far", `${process.execPath} ${ROOT}/test/support/delay.ts ${ROUND_TRIP_MS}`);
  const { own, ssh } = await race({ own: await echo(laptop, far.own), ssh: await echo(laptop, far.ssh) }, 30);
  report.atMost(
    `an echo on an open connection over a ${ROUND_TRIP_MS} ms link, past ssh -L`,
    (own.median - ssh.median) / ROUND_TRIP_MS,
    0.25,
    " round trips",
    `${round(own.median)} ms against ${round(ssh.median)} ms`,
  );
}

/** Starts a server on a host with a loopback of its own, and gives the two local ports that lead to it. */
async function reach(
  laptop: Laptop,
  window: PairedWindow,
  name: string,
  through: string,
): Promise<{ own: number; ssh: number }> {
  const own = freePort();
  const serve = `ip link set lo up && exec ${process.execPath} ${import.meta.dir}/forward-server.ts ${own}`;
  const server = Bun.spawn(["unshare", "--net", "sh", "-c", serve]);
  laptop.defer(() => server.kill());
  await server.stdout.getReader().read();
  await sshHost(laptop, name, { through: `${through} nsenter --net --target ${server.pid}` });
  await laptop.add(name);
  await window.api.ports.open({ machine: (await laptop.machine(name)).id, ports: [own] });

  const ssh = freePort();
  const client = Bun.spawn(["ssh", "-F", laptop.at(".ssh/config"), "-NL", `${ssh}:127.0.0.1:${own}`, name]);
  laptop.defer(() => client.kill());
  await until(() => ports.listens({ host: "127.0.0.1", port: ssh }), "ssh -L");
  return { own, ssh };
}

function open(port: number, megabytes: number): Socket {
  const socket = connect(port, "127.0.0.1").setNoDelay();
  socket.write(`${megabytes}\n`);
  return socket;
}

async function download(port: number): Promise<number> {
  const start = performance.now();
  let bytes = 0;
  const socket = open(port, MEGABYTES).on("data", ({ length }) => {
    bytes += length;
  });
  await once(socket, "end");
  if (bytes !== MEGABYTES * 1_000_000) throw new Error(`${bytes} bytes arrived`);
  return performance.now() - start;
}

async function echo(laptop: Laptop, port: number): Promise<Trial> {
  const socket = open(port, 0).on("error", () => {});
  laptop.defer(() => void socket.destroy());
  await once(socket, "data");
  return async () => {
    const start = performance.now();
    socket.write("ping");
    await once(socket, "data");
    return performance.now() - start;
  };
}
