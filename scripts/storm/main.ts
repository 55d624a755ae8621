import "../../test/support/release.ts";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/protocol/errors.ts";
import { privateMounts } from "./disks.ts";
import { CHECKS } from "./ledger.ts";
import { hasOwnLoopbacks } from "./loopbacks.ts";
import type { Onlooker, Weather } from "./rage.ts";
import { storm } from "./storm.ts";

const SLACK_MS = 5000;
const EXAMPLES = 5;
const PROGRESS_MS = 15_000;
const SIGNALS = ["SIGINT", "SIGTERM"] as const;

function wholeNumber(name: string, text: string, least: number, most: number): number {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new Error(`--${name} needs a whole number from ${least} to ${most}`);
}

function quit(code: number): (error: unknown) => never {
  return (error) => {
    console.error(`storm: ${messageOf(error)}`);
    process.exit(code);
  };
}

function chosenWeather(): Weather {
  try {
    const { seed, calls, callers } = parseArgs({
      options: {
        seed: { type: "string", default: "1" },
        calls: { type: "string", default: "10000" },
        // More only wait for a core, and their polling then makes each call dearer.
        callers: { type: "string", default: "12" },
      },
    }).values;
    return {
      seed: wholeNumber("seed", seed, 0, 2 ** 32),
      calls: wholeNumber("calls", calls, 100, 1_000_000),
      callers: wholeNumber("callers", callers, 1, 256),
      slackMs: SLACK_MS,
      smallDisks: process.env.OVVI_STORM_MOUNTS === "private",
      ownLoopbacks: hasOwnLoopbacks(),
    };
  } catch (error) {
    return quit(2)(error);
  }
}

function counted(counts: Record<string, number>): string {
  return Object.entries(counts)
    .sort()
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");
}

const weather = chosenWeather();
const unshare = weather.smallDisks ? undefined : privateMounts();
if (unshare) {
  const env = { ...process.env, OVVI_STORM_MOUNTS: "private" };
  const inner = Bun.spawn([...unshare, ...process.argv], { env, stdio: ["ignore", "inherit", "inherit"] });
  for (const signal of SIGNALS) process.on(signal, () => inner.kill(signal));
  process.exit(await inner.exited);
}
if (!weather.smallDisks) console.log("no disk will be filled: that needs Linux, and `unshare` with leave to mount");
if (!weather.ownLoopbacks)
  console.log(
    "no forward will carry traffic: that needs Linux, `ip`, `nsenter`, and `unshare` with leave to make a network",
  );
const herdr = process.env.OVVI_TEST_HERDR ? "the real herdr" : "the stand-in herdr";
console.log(`seed ${weather.seed}, ${weather.calls} calls from ${weather.callers} callers, ${herdr}`);
// Ending at once would leave frozen processes and the homes behind.
const interrupted = new AbortController();
for (const signal of SIGNALS) process.on(signal, () => interrupted.abort());
const seconds = (): number => Math.round(performance.now() / 1000);
let [begun, found] = [0, 0];
const onlooker: Onlooker = {
  signal: interrupted.signal,
  onCall: () => void begun++,
  onFinding([check, detail]) {
    if (++found <= EXAMPLES * 4) console.log(`found ${check}: ${detail}`);
  },
};
setInterval(() => {
  const megabytes = Math.round(process.memoryUsage.rss() / 2 ** 20);
  console.log(`${seconds()} s: ${begun} calls, ${found} findings, ${megabytes} MB in the storm itself`);
}, PROGRESS_MS);
const { breaches, evidence, faults, endings, failures, figures, late, swept } = await storm(weather, onlooker).catch(
  quit(1),
);
console.log(`${begun} calls took ${seconds()} s\nfaults: ${counted(faults)}`);
for (const [verb, counts] of Object.entries(endings).sort()) console.log(`${verb}: ${counted(counts)}`);
for (const [cause, counts] of Object.entries(failures).sort()) console.log(`failed, as ${cause}: ${counted(counts)}`);
for (const [name, figure] of Object.entries(figures)) console.log(`${name}: ${figure}`);
console.log(`answers collected after the faults: ${late}\nmailbox files swept: ${swept}`);
for (const check of CHECKS) {
  const details = breaches.flatMap(([name, detail]) => (name === check ? detail : []));
  console.log(`${details.length > 0 ? "FAIL" : "ok  "} ${check}: ${details.length}`);
  for (const detail of details.slice(0, EXAMPLES)) console.log(`       ${detail}`);
}
if (evidence) console.log(`the ledger, the logs and the stores are in ${evidence}`);
if (interrupted.signal.aborted) console.log("interrupted");
process.exit(breaches.length > 0 || interrupted.signal.aborted ? 1 : 0);
