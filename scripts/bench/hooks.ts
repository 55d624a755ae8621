import { Chromium, hasChromium } from "../../test/support/browser.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { untilPainted } from "./paint.ts";
import { coreShare } from "./processor.ts";
import { type Report, round } from "./report.ts";
import { info, race, summarise, type Trial } from "./timing.ts";

const IDLE_MS = 20_000;
const AGENTS = 50;
const LISTENER_MS = 5;
const ROUNDS = 15;
/** The window ignores a click on a button that has only just come. */
const STEADY_MS = 700;

const TOOL = { tool_name: "Bash", tool_input: { command: "npm test" } };
const WORKS = { hook_event_name: "PostToolUse", ...TOOL, tool_response: { stdout: "passed\n".repeat(500) } };
const ASKS = { hook_event_name: "PermissionRequest", ...TOOL };

function start(home: Home, agent: string, event: object, session: string = agent) {
  const stdin = Buffer.from(JSON.stringify({ session_id: session, cwd: home.path, ...event }));
  return Bun.spawn([OVVI, "hook", agent], { env: home.env, cwd: home.path, stdin });
}

export async function hooks(report: Report): Promise<void> {
  await using home = new Home();
  home.fileDesktop();
  const { pid } = await home.serve();
  // A prompt is always written and shown, where a run of tools' results is not.
  const hook =
    (agent: string, event: (count: number) => object): Trial =>
    async () => {
      const began = performance.now();
      await start(home, agent, event(++count)).exited;
      const ms = performance.now() - began;
      // Nobody waits for the listener's part, which would otherwise fall on the next trial.
      await Bun.sleep(LISTENER_MS);
      return ms;
    };
  const prompt = (n: number): object => ({ hook_event_name: "UserPromptSubmit", prompt: `Step ${n}` });
  let count = 0;
  const hooks = {
    "claude's prompt": hook("claude", prompt),
    "codex's prompt": hook("codex", prompt),
    "claude's tool": hook("claude", () => WORKS),
  };
  const times = await race({ info: info(home), ...hooks }, 200);
  for (const name of Object.keys(hooks) as (keyof typeof hooks)[])
    report.ratio(`the hook of ${name}, against info`, times[name].median, times.info.median, 1.3);

  if (hasChromium) await onThePage(report, home);
  if (process.platform !== "linux") return;
  // Real Claude Code keeps such a file, and this process stands in for all of them.
  home.write(`.claude/sessions/${process.pid}.json`, JSON.stringify({ kind: "interactive", status: "waiting" }));
  const events = [WORKS, { hook_event_name: "Notification" }, { hook_event_name: "Stop" }];
  for (let n = 0; n < AGENTS; n++)
    await start(home, "claude", events[n % events.length] ?? {}, crypto.randomUUID()).exited;
  await Bun.sleep(5000);
  report.atMost(
    `${AGENTS} agents and no window, share of a core`,
    await coreShare(pid, IDLE_MS, "with children"),
    1,
    "%",
  );
}

async function onThePage(report: Report, home: Home): Promise<void> {
  await using browser = new Chromium();
  const page = await browser.window(home);
  await page.evaluate("addEventListener('click', () => { globalThis.clicked = Date.now() }, true)");
  const [shown, ended] = [[] as number[], [] as number[]];
  for (let n = 0; n < ROUNDS; n++) {
    let decided: Promise<[string, number]> | undefined;
    const ask = (): void => {
      const child = start(home, "claude", ASKS);
      decided = Promise.all([child.stdout.text(), child.exited.then(() => Date.now())]);
    };
    shown.push(await untilPainted(page, "document.querySelector('.permission')", ask));
    await Bun.sleep(STEADY_MS);
    await page.locator(".permission .decision .primary").click();
    const [output = "", exited = 0] = (await decided) ?? [];
    if (!output.includes('"allow"')) throw new Error(`the hook printed ${JSON.stringify(output)}`);
    ended.push(exited - (await page.evaluate<number>("clicked")));
    await page.locator(".permission").waitFor({ state: "detached" });
  }
  for (const [name, samples] of [
    ["from a hook's start to its entry on the page", shown],
    ["from a click to the hook's exit", ended],
  ] as const) {
    const { median, p95 } = summarise(samples);
    report.atMost(`${name}, median`, median, 100, " ms", `slowest ${round(p95)} ms`);
  }
}
