import type { Report } from "./report.ts";
import { transfer } from "./transfer.ts";

export function download(report: Report): Promise<void> {
  return transfer(report, "download", async ({ laptop, machine, window, source }) => {
    const saved = laptop.at("saved.bin");
    for await (const { address } of window.api.downloads.offer(
      { machine, path: source },
      new AbortController().signal,
    )) {
      // It stands for the browser, in a process of its own, so that it does not hold up the timing of calls.
      const { code, stderr } = await laptop.run(["curl", "-sSf", "--noproxy", "*", "-o", saved, address]);
      if (code !== 0) throw new Error(stderr);
      break;
    }
    return saved;
  });
}
