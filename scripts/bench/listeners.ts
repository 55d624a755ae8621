import "../../test/support/release.ts";
import { Database } from "bun:sqlite";
import { statSync } from "node:fs";
import { reportEvent } from "../../src/client/hook.ts";
import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { type Home, OVVI } from "../../test/support/home.ts";
import { Laptop } from "../../test/support/laptop.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { sshHost } from "../../test/support/ssh.ts";
import { until } from "../../test/support/wait.ts";
import { drawn } from "./paint.ts";
import { type Report, round } from "./report.ts";
import { summarise } from "./timing.ts";

const [AGENTS, EVENTS, INBOX, ROUNDS] = [200, 10_000, 1000, 20];
const WORDS = "The retries now back off, and the tests pass. ".repeat(8);

/** Two listeners that serve one machine: its own, and a laptop's over SSH. */
export async function listeners(report: Report): Promise<void> {
  await using laptop = new Laptop();
  const box = await sshHost(laptop, "box");
  box.fileDesktop();
  await Promise.all([box.serve(), laptop.listen()]);
  await laptop.add("box");
  if (hasChromium) await onBothPages(report, laptop, box);

  // The events are written by the hook's own code, because 10,000 processes would take minutes.
  const hook = (session: number, event: object): Promise<string> =>
    reportEvent({ agent: "claude", approvals: false }, { session_id: `s${session}`, cwd: box.path, ...event }, box.env);
  async function night(name: string): Promise<void> {
    for (let n = 0; n < EVENTS / 2; n++) {
      await hook(n % AGENTS, { hook_event_name: "UserPromptSubmit", prompt: WORDS });
      await hook(n % AGENTS, { hook_event_name: "Stop", last_assistant_message: `${name} ${n}. ${WORDS}` });
    }
  }
  const isRight = ({ world }: PairedWindow, name: string): boolean =>
    world.agents.filter(({ text }) => text.startsWith(name) && Number(/\d+/.exec(text)) >= EVENTS / 2 - AGENTS)
      .length === AGENTS;

  const [away, here] = [await PairedWindow.open(laptop, { active: false }), await PairedWindow.open(box)];
  process.kill(laptop.listener.pid, "SIGSTOP");
  await night("Frozen");
  await until(() => isRight(here, "Frozen"));
  await here.close();
  await Bun.sleep(3000);
  let start = performance.now();
  process.kill(laptop.listener.pid, "SIGCONT");
  await until(() => isRight(away, "Frozen"));
  report.atMost(`from waking to the right state, after ${EVENTS} events`, performance.now() - start, 1000, " ms");

  await laptop.listener.stop();
  await night("Stopped");
  await Bun.sleep(3000);
  await laptop.listen();
  start = performance.now();
  const again = await until(() => PairedWindow.connect(away.pass, { active: false }));
  laptop.defer(() => again.close());
  await until(() => isRight(again, "Stopped"));
  report.atMost(
    "the same from a new link, which reads every log",
    performance.now() - start,
    1000,
    " ms",
    "with SSH's login",
  );
  const bytes = box
    .list(".cache/ovvi/agents")
    .reduce((sum, name) => sum + statSync(box.at(`.cache/ovvi/agents/${name}`)).size, 0);
  report.atMost(
    `the logs of ${AGENTS} agents after ${EVENTS * 2} events`,
    bytes / 2 ** 20,
    (AGENTS * 68) / 1024,
    " MiB",
  );
  await oneEvent(report, box, hook);
}

async function oneEvent(
  report: Report,
  box: Home,
  hook: (session: number, event: object) => Promise<string>,
): Promise<void> {
  using store = new Database(box.at(".local/state/ovvi/ovvi.sqlite"));
  const columns = "time, machineId, machine, session, pane, title, body";
  store.run("PRAGMA busy_timeout = 2000");
  for (let n = 0; n < INBOX; n++)
    store.run(`INSERT INTO inbox (${columns}) VALUES ('', 'local', '', '', '', 'Old', ?)`, [WORDS]);
  const window = await PairedWindow.open(box);
  await hook(0, { hook_event_name: "UserPromptSubmit", prompt: "Go on" });
  await until(
    () => window.world.agents.every(({ title }) => title) && window.world.agents.some(({ text }) => text === "Go on"),
  );
  await Bun.sleep(3000);
  window.updates.length = 0;
  await hook(0, { hook_event_name: "Stop", last_assistant_message: "The retries now back off, and the tests pass." });
  await until(() => window.world.inbox.at(-1)?.body.endsWith("pass."));
  await Bun.sleep(1500);
  const sent = Buffer.byteLength(window.updates.map((update) => JSON.stringify(update)).join(""));
  report.atMost(`a finished turn's updates, among ${AGENTS} agents and a full inbox`, sent, 2000, " bytes");
}

async function onBothPages(report: Report, laptop: Laptop, box: Home): Promise<void> {
  await using browser = new Chromium();
  const pages = [await browser.window(box), await browser.window(laptop)];
  const samples = pages.map((): number[] => []);
  function prompt(text: string): Promise<number> {
    const event = { hook_event_name: "UserPromptSubmit", session_id: "s0", cwd: box.path, prompt: text };
    return Bun.spawn([OVVI, "hook", "claude"], { env: box.env, stdin: Buffer.from(JSON.stringify(event)) }).exited;
  }
  // The first prompt is the agent's title, which its row does not repeat.
  await prompt("Go through the steps");
  for (let n = 0; n < ROUNDS; n++) {
    for (const page of pages)
      await page.evaluate(
        `void (globalThis.watch = ${drawn(`document.querySelector('.said')?.textContent === 'Step ${n}'`)})`,
      );
    const start = Date.now();
    await prompt(`Step ${n}`);
    for (const [at, page] of pages.entries())
      samples[at]?.push((await page.evaluate<number>("globalThis.watch")) - start);
  }
  for (const [at, name] of ["the machine's own listener", "the listener over SSH"].entries()) {
    const { median, p95 } = summarise(samples[at] ?? []);
    report.atMost(`from a hook's start to the page of ${name}, median`, median, 100, " ms", `slowest ${round(p95)} ms`);
  }
}
