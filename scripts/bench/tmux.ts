import "../../test/support/release.ts";
import type { PaneRef } from "../../src/session/ref.ts";
import { Home } from "../../test/support/home.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { residentMegabytes } from "../../test/support/process.ts";
import { startTmux } from "../../test/support/tmux.ts";
import { until } from "../../test/support/wait.ts";
import { coreShare } from "./processor.ts";
import { type Report, round } from "./report.ts";
import { info, race, summarise } from "./timing.ts";

const [SESSIONS, WINDOWS] = [10, 20];
const MEASURE_MS = 10_000;
/** A person's pace, which is slower than the frames. */
const KEY_GAP_MS = 60;

type Terminal = ReturnType<PairedWindow["terminal"]>;

export async function tmux(report: Report): Promise<void> {
  if (process.platform !== "linux" || !Bun.which("tmux")) return report.tell("tmux", "needs Linux and tmux");
  await using home = new Home();
  const server = await startTmux(home, { command: "cat" });
  for (let count = 1; count < SESSIONS * WINDOWS; count++) {
    await server.run(...(count % WINDOWS === 0 ? ["new-session", "-d"] : ["new-window", "-d"]), "exec sh");
  }
  const { pid } = await home.serve();
  const calls = await race({ desk: info(home), tmux: info(home, server.inPane()) }, 50);
  report.ratio("a call from one of 200 panes, against the desk", calls.tmux.median, calls.desk.median, 1.3);

  const window = await PairedWindow.open(home);
  const at = (pane: string): PaneRef => ({
    machine: "local",
    session: window.world.machines[0]?.sessions[0] ?? "",
    pane,
  });
  const attached = async (): Promise<number> => (await server.run("list-clients")).split("\n").filter(Boolean).length;
  const [listed, clients] = [window.panes(at("")).length, await attached()];
  report.check(
    "listed, with no client attached",
    listed === 200 && clients === 0,
    `${listed} panes, ${clients} clients`,
  );
  const typed = window.terminal(at("%0"), { control: true });
  const quiet = await echoTime(typed);
  report.check(
    "with one terminal in view",
    (await attached()) === 1,
    `${await attached()} of ${SESSIONS} sessions attached`,
  );

  // tmux has one thread, so a flood slows its other panes with or without ovvi. No client hears this one.
  const flood = (pane: string): Promise<string> => server.run("respawn-pane", "-k", "-t", pane, "exec yes");
  const calm = (pane: string): Promise<string> => server.run("respawn-pane", "-k", "-t", pane, "exec sh");
  await flood("%199");
  const unheard = await echoTime(typed);
  await calm("%199");
  await flood("%1");
  const flooded = window.terminal(at("%1"));
  const beside = await echoTime(typed);
  report.tell("a key's echo with no flood", `${round(quiet)} ms`);
  report.ratio("a key's echo beside `yes` in view, against `yes` that ovvi does not hear", beside, unheard, 1.5);
  await Bun.sleep(MEASURE_MS);
  const memory = (): number[] => [pid, server.pid].map(residentMegabytes);
  const before = memory();
  report.tell("with `yes` in view, share of a core", `${round(await coreShare(pid, 2 * MEASURE_MS, "alone"))}%`);
  for (const [index, after] of memory().entries()) {
    const name = `${["the listener", "tmux"][index]}'s memory after 20 s more of \`yes\``;
    report.atMost(name, after / (before[index] ?? 0), 1.1, "×", `${round(after)} MB`);
  }
  flooded.close();
  await calm("%1");

  await window.close();
  await until(async () => (await attached()) === 0, "ovvi to detach");
  await Bun.sleep(MEASURE_MS / 2);
  const runs = home.read("tmux-calls");
  report.atMost("with no window open, share of a core", await coreShare(pid, 2 * MEASURE_MS, "with children"), 1, "%");
  const more = home.read("tmux-calls").slice(runs.length).split("\n").length - 1;
  report.check("with no window open, tmux is not run", more === 0, `${more} runs`);
}

/** The median time from a key to the frame that shows it. */
async function echoTime(terminal: Terminal): Promise<number> {
  const samples: number[] = [];
  for (let count = 0; count < 60; count++) {
    await Bun.sleep(KEY_GAP_MS);
    const [word, start] = [crypto.randomUUID().slice(0, 8), performance.now()];
    terminal.send({ text: `\x15${word}` });
    while (!terminal.output.includes(word)) await Bun.sleep(1);
    samples.push(performance.now() - start);
  }
  return summarise(samples).median;
}
