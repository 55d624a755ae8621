import { parseArgs } from "node:util";
import { messageOf } from "../../src/protocol/errors.ts";
import { JOURNAL_ENTRIES } from "../../src/store/journal.ts";
import { CHECKS } from "./audit.ts";
import { CALLERS } from "./callers.ts";
import { storm, type Weather } from "./storm.ts";

const SLACK_MS = 5000;
const EXAMPLES = 5;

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
    const { seed, calls } = parseArgs({
      options: { seed: { type: "string", default: "1" }, calls: { type: "string", default: "10000" } },
    }).values;
    return {
      seed: wholeNumber("seed", seed, 0, 2 ** 32),
      // The checks read the journal, which keeps only so many.
      calls: wholeNumber("calls", calls, 100, JOURNAL_ENTRIES * 0.75),
      slackMs: SLACK_MS,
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
const herdr = process.env.OVVI_TEST_HERDR ? "the real herdr" : "the stand-in herdr";
console.log(`seed ${weather.seed}, ${weather.calls} calls from ${CALLERS} callers, ${herdr}`);
// Ending at once would leave frozen processes and the homes behind.
const interrupted = new AbortController();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => interrupted.abort(new Error("interrupted")));
const { breaches, faults, endings, overrunMs, late, swept } = await storm(weather, interrupted.signal).catch(quit(1));
console.log(`took ${Math.round(performance.now() / 1000)} s\nfaults: ${counted(faults)}`);
for (const [verb, counts] of Object.entries(endings).sort()) console.log(`${verb}: ${counted(counts)}`);
console.log(`furthest past a deadline: ${Math.round(overrunMs)} ms`);
console.log(`answers collected after the faults: ${late}\nmailbox files swept: ${swept}`);
for (const check of CHECKS) {
  const details = breaches.flatMap(([name, detail]) => (name === check ? detail : []));
  console.log(`${details.length > 0 ? "FAIL" : "ok  "} ${check}: ${details.length}`);
  for (const detail of details.slice(0, EXAMPLES)) console.log(`       ${detail}`);
}
process.exit(breaches.length > 0 ? 1 : 0);
