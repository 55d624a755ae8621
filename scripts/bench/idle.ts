import { Home } from "../../test/support/home.ts";
import { residentMegabytes } from "../../test/support/process.ts";
import { age, requestOf, Slot } from "../../test/support/slot.ts";
import { coreShare } from "./processor.ts";
import { type Report, round } from "./report.ts";
import { info } from "./timing.ts";

const IDLE_MS = 20_000;

export async function idle(report: Report): Promise<void> {
  if (process.platform !== "linux") return report.tell("memory and processor time", "measured on Linux only");
  await using home = new Home();
  const herdr = await home.herdr();
  const { pid } = await home.serve();
  const call = info(home, herdr.inPane().env);
  /** Gives the memory once the listener has had time to collect its garbage. */
  const callThenRest = async (count: number): Promise<number> => {
    const caller = async (): Promise<void> => {
      while (count-- > 0) await call();
    };
    await Promise.all([caller(), caller()]);
    await Bun.sleep(IDLE_MS / 2);
    return residentMegabytes(pid);
  };

  await Bun.sleep(2000);
  report.atMost("idle, share of a core", await coreShare(pid, IDLE_MS, "alone"), 1, "%");
  report.atMost("idle, resident", residentMegabytes(pid), 70, " MB");
  // The first calls compile the hot code and fill SQLite's cache, which is no leak. After that it swings by 7% between collections.
  const warm = await callThenRest(10_000);
  const after = await callThenRest(10_000);
  report.atMost(
    "resident after 10,000 more calls",
    after / warm,
    1.1,
    "×",
    `${round(after)} MB against ${round(warm)} MB`,
  );
  report.atMost("resident after 20,000 calls", after, 70, " MB");
  report.check("mailbox afterwards", home.mail().length === 0, `${home.mail().length} files`);
}

export async function stale(report: Report): Promise<void> {
  if (process.platform !== "linux") return report.tell("processor time", "measured on Linux only");
  await using home = new Home();
  for (let count = 0; count < 10_000; count++) age(new Slot(home).post(requestOf("info")).path("req"), 60);
  const { pid } = await home.serve();
  await Bun.sleep(5000);
  report.atMost("idle with 10,000 stale requests, share of a core", await coreShare(pid, IDLE_MS, "alone"), 1, "%");
}
