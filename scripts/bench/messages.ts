import "../../test/support/release.ts";
import { readFileSync } from "node:fs";
import { Home } from "../../test/support/home.ts";
import { moddedAgent } from "../../test/support/modded-agent.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { descendantsOf } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";
import { coreShare } from "./processor.ts";
import { type Report, round } from "./report.ts";
import { summarise } from "./timing.ts";

const AGENTS = 10;
const ROUNDS = 40;
const IDLE_MS = 60_000;

/** The memory of these processes in MB, with each shared page divided among all the processes that have it. */
function proportionalMegabytes(pids: number[]): number {
  const kilobytes = pids.map((pid) =>
    Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]),
  );
  return kilobytes.reduce((sum, one) => sum + one, 0) / 1024;
}

export async function messages(report: Report): Promise<void> {
  await using home = new Home();
  home.fileDesktop();
  await Promise.all([home.serve(), home.ovvi(["setup", "claude", "--write"])]);
  const first = await moddedAgent(home);
  const { api, world } = await PairedWindow.open(home);
  const { id: agent } = await until(() => world.agents.find(({ channel }) => channel.kind === "mod"));
  const helpersOf = ({ child }: typeof first): number[] => descendantsOf(child.pid).map(({ pid }) => pid);
  const alone = process.platform === "linux" ? proportionalMegabytes(helpersOf(first)) : 0;
  const all = [first];
  while (all.length < AGENTS) all.push(await moddedAgent(home));

  const samples: number[] = [];
  for (let n = 0; n < ROUNDS; n++) {
    const [text, start] = [`Step ${n}`, performance.timeOrigin + performance.now()];
    await api.agents.send({ id: crypto.randomUUID(), agent, text });
    await Bun.sleep(200);
    samples.push((await until(() => first.prompts[n])).time - start);
  }
  const { median, p95 } = summarise(samples);
  report.atMost(
    `from Send to the mod's submit, among ${AGENTS} agents, median`,
    median,
    100,
    " ms",
    `95% within ${round(p95)} ms`,
  );

  if (process.platform !== "linux") return;
  const bells = all.map(({ bell }) => Number(bell()?.split(".")[1]));
  const shares = await Promise.all(bells.map((pid) => coreShare(pid, IDLE_MS, "with children")));
  report.atMost("an idle agent's helper, share of a core, the most of any", Math.max(...shares), 0.2, "%");
  const together = proportionalMegabytes(all.flatMap(helpersOf));
  report.tell("the helper's memory", `${round(alone)} MB for one agent, ${round(together)} MB for ${AGENTS}`);
}
