import "../test/support/release.ts";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { stateFolder } from "../src/config/folders.ts";
import { connectControl } from "../src/listener/control/socket.ts";
import { agentVariable } from "../src/protocol/agents.ts";
import { shellWord } from "../src/protocol/text.ts";
import { makeShop, REPORT, shopTranscript, TASK } from "./shop.ts";

const ROOT = join(import.meta.dir, "..");
const OVVI = join(ROOT, "dist/ovvi");
const START_MS = 15_000;

// With nobody watching, this is only a trial: it must leave nothing behind, and ring no real desktop.
const trial = !process.stdin.isTTY || !process.stdout.isTTY;
const env: Record<string, string | undefined> = trial
  ? { HOME: mkdtempSync("/tmp/ovvi-"), PATH: process.env.PATH, OVVI_NO_DESKTOP: "1" }
  : { ...process.env };
// The tour also plays the person, and `ovvi answer` refuses an agent.
for (let variable = agentVariable(env); variable; variable = agentVariable(env)) delete env[variable];

async function isListening(): Promise<boolean> {
  const control = await connectControl(stateFolder(env));
  control?.caller.close("done");
  return control !== undefined;
}

async function startListener(): Promise<Bun.Subprocess> {
  const listener = Bun.spawn([OVVI, "serve", "--desk"], { env, stdout: "inherit", stderr: "inherit" });
  for (const deadline = Date.now() + START_MS; !(await isListening()); await Bun.sleep(20)) {
    if (listener.exitCode === null && Date.now() < deadline) continue;
    listener.kill();
    throw new Error("the listener did not start");
  }
  return listener;
}

/** Runs one command as an agent would, and shows it with its answer. */
async function show(...args: string[]): Promise<boolean> {
  console.log(`\n$ ovvi ${args.map(shellWord).join(" ")}`);
  const child = Bun.spawn([OVVI, ...args], { env, cwd: ROOT, stdout: "inherit", stderr: "inherit" });
  const code = await child.exited;
  // The listener's own line about the request comes just after the answer.
  await Bun.sleep(20);
  return code === 0;
}

/** Plays both sides: an agent that asks and comes back later, and the person who answers. */
async function askAndAnswer(): Promise<boolean> {
  const args = ["--pane", "desk", "--detach", "ask", "Ship it?"];
  const id = (await Bun.spawn([OVVI, ...args], { env, cwd: ROOT }).stdout.text()).trim();
  console.log(`\n$ ovvi ${args.map(shellWord).join(" ")}\n${id}`);
  return (await show("answer", id.slice(0, 8), "yes")) && (await show("wait", id));
}

const SHOP = trial ? `${env.HOME}/shop` : join(ROOT, "dist/shop");
const SESSION = crypto.randomUUID();
const TRANSCRIPT = `${SHOP}/.git/${SESSION}.jsonl`;
// The made-up agent is in no pane, even if the tour runs in one.
const sample = { ...env, TMUX: "", TMUX_PANE: "", HERDR_PANE_ID: "", OVVI_TERMINAL_PID: "0" };

/** Reports an event of the made-up agent, as Claude Code's hook would. */
function report(event: object): Promise<number> {
  const input = { session_id: SESSION, transcript_path: TRANSCRIPT, cwd: SHOP, ...event };
  return Bun.spawn([OVVI, "hook", "claude"], { env: sample, stdin: Buffer.from(JSON.stringify(input)) }).exited;
}

/** Shows a made-up agent that has finished a small branch, and waits for its review. */
async function requestReview(): Promise<boolean> {
  rmSync(SHOP, { recursive: true, force: true });
  makeShop(SHOP);
  await Bun.write(TRANSCRIPT, shopTranscript());
  await report({ hook_event_name: "UserPromptSubmit", prompt: TASK });
  const args = ["--pane", "desk", "--detach", "review", "--title", TASK];
  const child = Bun.spawn([OVVI, ...args], {
    env: { ...sample, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: SESSION },
    cwd: SHOP,
  });
  const id = (await child.stdout.text()).trim();
  console.log(`\n$ cd ${shellWord(SHOP)} && ovvi ${args.map(shellWord).join(" ")}\n${id}`);
  await report({ hook_event_name: "Stop", last_assistant_message: REPORT });
  console.log("The window now shows a made-up agent, which waits for this review.");
  console.log(`Comment on its lines in the window. \`ovvi wait ${id}\` prints what an agent would get.`);
  return (await child.exited) === 0;
}

async function tour(): Promise<boolean> {
  const worked = [
    await show("--pane", "desk", "status"),
    await show("--pane", "desk", "info"),
    await show("--pane", "desk", "notify", "ovvi is running", "Agents can reach you now."),
    await show("window", ...(trial ? ["--print"] : [])),
    await show("--pane", "desk", "open", "README.md"),
    await askAndAnswer(),
    await requestReview(),
  ];
  console.log(`
Paste these into another terminal or a herdr pane${trial ? ", with `ovvi serve --desk` running" : ""}:

  cd ${shellWord(ROOT)}
  export PATH="$PWD/dist:$PATH"
  ovvi notify "Tests pass"
  ovvi open git . HEAD
  ovvi ask "Ship it?"

The last one waits for your answer. Give it in the window, which \`ovvi window\` opens.
`);
  return worked.every(Boolean);
}

let listener: Bun.Subprocess | undefined;
// Ctrl-C reaches the listener by itself. This process only waits for it to end.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => listener?.kill());
try {
  if (await isListening()) console.log("Using the listener that is already running.");
  else listener = await startListener();
  const worked = await tour();
  if (trial) process.exitCode = worked ? 0 : 1;
  else {
    console.log(listener ? "Serving. Ctrl-C stops." : "Following its log. Ctrl-C leaves the listener running.");
    listener ??= Bun.spawn([OVVI, "log", "--follow"], { env, stdout: "inherit", stderr: "inherit" });
    await listener.exited;
  }
} catch (error) {
  console.error(`ovvi: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
} finally {
  await report({ hook_event_name: "SessionEnd" });
  listener?.kill();
  await listener?.exited;
  if (trial && env.HOME) rmSync(env.HOME, { recursive: true, force: true });
}
