import { copyFileSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { Home } from "../../test/support/home.ts";
import { BIN } from "../../test/support/machines.ts";
import { cachedBinary, sshHost } from "../../test/support/ssh.ts";
import { type Report, round } from "./report.ts";

/** Adds a machine that has the `old` binary, or none, and counts what passes between ssh and sshd in both directions. */
async function deploy(old?: string): Promise<{ bytes: number; text: string }> {
  await using laptop = new Home();
  const through = `${process.execPath} ${import.meta.dir}/tally.ts ${laptop.at("tally")}`;
  const host = await sshHost(laptop, "box", { cached: false, through });
  if (old) {
    mkdirSync(host.at(BIN), { recursive: true });
    copyFileSync(old, host.at(`${BIN}/old`));
    symlinkSync("old", host.at(`${BIN}/current`));
  }
  await laptop.serve();
  const start = performance.now();
  const { code, stderr } = await laptop.ovvi(["machine", "add", "box"]);
  const seconds = (performance.now() - start) / 1000;
  if (code !== 0 || !existsSync(host.at(await cachedBinary()))) throw new Error(`nothing was uploaded: ${stderr}`);
  const bytes = laptop
    .read("tally")
    .split("\n")
    .reduce((sum, line) => sum + Number(line), 0);
  return { bytes, text: `${round(bytes / 1e6)} MB in ${round(seconds)} s` };
}

export async function upgrade(report: Report): Promise<void> {
  const old = process.env.OVVI_BENCH_OLD;
  if (!old) return report.tell("skipped", "set OVVI_BENCH_OLD to the binary of an earlier release");
  const first = await deploy();
  report.tell("a first upload", first.text);
  const { bytes, text } = await deploy(old);
  report.atMost("an upgrade, against a first upload", (100 * bytes) / first.bytes, 15, "%", text);
}
