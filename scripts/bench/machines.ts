import { statSync } from "node:fs";
import { Home, ROOT } from "../../test/support/home.ts";
import { descendantsOf } from "../../test/support/process.ts";
import { cachedBinary, sshHost } from "../../test/support/ssh.ts";
import { type Report, round } from "./report.ts";
import { info, race } from "./timing.ts";

const ROUND_TRIP_MS = 50;

async function addMachine(laptop: Home, name: string): Promise<{ ms: number; uploaded: boolean }> {
  const start = performance.now();
  const { code, stderr } = await laptop.ovvi(["machine", "add", name]);
  if (code !== 0) throw new Error(stderr);
  return { ms: performance.now() - start, uploaded: stderr.includes("Uploading") };
}

export async function remote(report: Report): Promise<void> {
  await using laptop = new Home();
  const near = await sshHost(laptop, "near", { cached: false });
  const through = `${process.execPath} ${ROOT}/test/support/delay.ts ${ROUND_TRIP_MS}`;
  const far = await sshHost(laptop, "far", { through });
  let listener = await laptop.serve();
  report.tell("machine add, with the upload", `${round((await addMachine(laptop, "near")).ms)} ms`);
  await addMachine(laptop, "far");

  const times = await race({ local: info(laptop), near: info(near) }, 300);
  report.ratio("info over ssh, against local", times.near.median, times.local.median, 1.5);
  const slow = await race({ local: info(laptop), far: info(far) }, 40);
  const trips = (slow.far.median - slow.local.median) / ROUND_TRIP_MS;
  report.atMost(
    `info over a ${ROUND_TRIP_MS} ms link, past local`,
    trips,
    2.5,
    " round trips",
    `${round(slow.far.median)} ms`,
  );

  const before = statSync(near.at(await cachedBinary()));
  await listener.stop();
  const start = performance.now();
  listener = await laptop.serve();
  const { code, stderr } = await laptop.ovvi(["machine", "retry", "near"]);
  const kept = code === 0 && stderr === "" && statSync(near.at(await cachedBinary())).ino === before.ino;
  report.check("a redial uploads nothing", kept, `connected ${round(performance.now() - start)} ms after the start`);
}

export async function fleet(report: Report): Promise<void> {
  await using small = new Home();
  await using large = new Home();
  const [few, many] = [await populate(small, 2), await populate(large, 20)];
  const times = await race({ few: info(few.host), many: info(many.host) }, 300);
  report.ratio("info with 20 machines, against 2", times.many.median, times.few.median, 1.3);

  const frozen = descendantsOf(many.pid).findLast(
    ({ command }) => / relay \w+$/.test(command) && !command.includes(many.host.path),
  );
  if (!frozen) throw new Error("there is no relay to freeze");
  process.kill(frozen.pid, "SIGSTOP");
  try {
    const beside = await race({ few: info(few.host), many: info(many.host) }, 300);
    report.ratio("info beside a frozen machine, against 2 sound ones", beside.many.median, beside.few.median, 1.3);
  } finally {
    process.kill(frozen.pid, "SIGCONT");
  }
}

async function populate(laptop: Home, count: number): Promise<{ host: Home; pid: number }> {
  const hosts: Home[] = [];
  for (let n = 0; n < count; n++) hosts.push(await sshHost(laptop, `box${n}`));
  const { pid } = await laptop.serve();
  for (let n = 0; n < count; n++) await addMachine(laptop, `box${n}`);
  return { host: hosts[0] as Home, pid };
}
