import { type HerdrHere, Home, OVVI, ROOT } from "../../test/support/home.ts";
import { until } from "../../test/support/wait.ts";
import { type Report, round } from "./report.ts";
import { emptyProgram, info, program, race, summarise } from "./timing.ts";

const SH_CLIENT = `${ROOT}/test/sh/client.sh`;
/** How many times as long as an empty program a call may take. */
const CALL_RATIO = 2.25;

export async function calls(report: Report): Promise<void> {
  await using home = new Home();
  const herdr = await home.herdr();
  await home.serve();
  const inPane = herdr.inPane().env;
  const empty = await emptyProgram(home);
  const shClient = program(home, [SH_CLIENT, "info"], inPane);

  await using unwatched = new Home();
  await unwatched.serve(["--desk"], { env: { OVVI_FILE_WATCH: "0" } });

  const times = await race({ empty, desk: info(home), herdr: info(home, inPane), woken: info(unwatched) }, 400);
  for (const place of ["desk", "herdr"] as const) {
    report.ratio(
      `info from ${place}, median, against an empty program`,
      times[place].median,
      times.empty.median,
      CALL_RATIO,
    );
    report.ratio(`info from ${place}, p95, against its median`, times[place].p95, times.empty.median, 3);
  }
  report.ratio("info with no file watch, against one with it", times.woken.median, times.desk.median, 1.5);
  await byHyperfine(report, home);
  report.tell("info by the sh client, median", `${round((await race({ shClient }, 20)).shClient.median)} ms`);

  await queueEvents(herdr, 500);
  const behind = await race({ empty, herdr: info(home, inPane) }, 200);
  report.ratio("info behind 500 queued events, against an empty program", behind.herdr.median, behind.empty.median, 2);
  report.tell("info by the sh client behind them", `answered in ${round(await shClient())} ms`);
}

/** The same figure from a tool that is not ours. */
async function byHyperfine(report: Report, home: Home): Promise<void> {
  const hyperfine = Bun.which("hyperfine");
  if (!hyperfine) return report.tell("info by hyperfine", "measured only where there is a hyperfine");
  const options = ["-N", "--warmup", "10", "--runs", "100", "--export-json", "times.json"];
  // It runs one command after another, so they are given several times, in turn.
  const commands = Array.from({ length: 10 }, () => [home.at("empty"), `${OVVI} info`]).flat();
  await home.run([hyperfine, ...options, ...commands]);
  const { results } = JSON.parse(home.read("times.json")) as { results: { mean: number }[] };
  const [empty = 0, call = 0] = [0, 1].map(
    (turn) => summarise(results.filter((_, at) => at % 2 === turn).map(({ mean }) => mean * 1000)).median,
  );
  report.ratio("info by hyperfine -N, against an empty program", call, empty, CALL_RATIO);
}

async function queueEvents(herdr: HerdrHere, count: number): Promise<void> {
  for (let n = 0; n < count; n++) {
    await herdr.call("pane.report_metadata", { pane_id: "w1:p1", source: "bench", tokens: { noise: String(n) } });
  }
}

export async function crowd(report: Report): Promise<void> {
  await using home = new Home();
  const herdr = await home.herdr();
  home.fileDesktop();
  for (const listeners of [1, 2]) {
    // As in real use, where the scheduler shares the processor between the sessions of callers and listener.
    await home.serve([], { detached: true, env: { XDG_STATE_HOME: home.at(`state${listeners}`) } });
    home.write("clipboard", "");
    const texts = Array.from({ length: 200 }, (_, n) => `${"x".repeat(n)}\n`);
    const start = performance.now();
    const results = await Promise.all(
      texts.map((stdin) => home.run([OVVI, "copy", "--json"], { ...herdr.inPane(), stdin })),
    );
    const ms = performance.now() - start;
    const right = results.filter((result, n) => result.code === 0 && result.json.bytes === n + 1).length;
    const copied = home.read("clipboard").split(/(?<=\n)/);
    const once = copied.length === texts.length && texts.every((text) => copied.includes(text));
    const outcome = `${right} right answers, ${copied.length} runs, in ${round(ms)} ms`;
    report.check(`200 copies at once from one pane, ${listeners} listening`, right === 200 && once, outcome);
  }
  report.check("mailbox afterwards", home.mail().length === 0, `${home.mail().length} files`);
}

export async function panes(report: Report): Promise<void> {
  await using small = new Home();
  await using large = new Home();
  const times = await race(
    { small: info(small, await fill(small, 20)), large: info(large, await fill(large, 200)) },
    300,
  );
  report.ratio("info among 200 panes, against 20", times.large.median, times.small.median, 1.3);
}

async function fill(home: Home, count: number): Promise<ReturnType<HerdrHere["inPane"]>["env"]> {
  const herdr = await home.herdr();
  for (let n = 1; n < count; n++) await herdr.call("tab.create", { workspace_id: "w1" });
  const listener = await home.serve();
  await until(() => listener.stdout.includes("following"));
  return herdr.inPane().env;
}
