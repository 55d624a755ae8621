// Stands in for Claude Code: it runs the hooks and the mod that `ovvi setup` wrote, and keeps a transcript.
// In a prompt, it runs each line that begins with `$ `, and asks first for each that begins with `? `.
// Its answer is what those commands printed.
import { appendFileSync, mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { answerRecord, promptRecord } from "../../support/agent.ts";

const options = { "session-id": { type: "string" }, resume: { type: "string" } } as const;
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const session = values.resume ?? values["session-id"] ?? crypto.randomUUID();
const [folder, cwd] = [`${process.env.HOME}/.claude`, process.cwd()];
const transcript = `${folder}/projects/project/${session}.jsonl`;
const env = { ...process.env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session };
const { hooks } = await Bun.file(`${folder}/settings.json`).json();

const shell = (command: string, input = "") =>
  Bun.spawn(["sh", "-c", command], { env, stdin: Buffer.from(input) }).stdout.text();

function hook(hook_event_name: string, fields = {}) {
  const event = { hook_event_name, session_id: session, transcript_path: transcript, cwd, ...fields };
  return shell(hooks[hook_event_name][0].hooks[0].command, JSON.stringify(event));
}

async function record(entry: object) {
  const gitBranch = (await shell("git branch --show-current")).trim();
  mkdirSync(`${folder}/projects/project`, { recursive: true });
  appendFileSync(transcript, `${JSON.stringify({ ...entry, cwd, gitBranch })}\n`);
}

async function runTool(command: string, asks: boolean) {
  const call = { tool_name: "Bash", tool_input: { command } };
  if (asks && JSON.parse(await hook("PermissionRequest", call)).hookSpecificOutput.decision.behavior !== "allow")
    return "It was denied.";
  const printed = await shell(command);
  await hook("PostToolUse", call);
  return printed;
}

let lastTurn = Promise.resolve();

/** Resolves once the prompt has entered the conversation, which is after the turn that is under way. */
function submit(prompt: string) {
  const entered = lastTurn.then(() => record(promptRecord(prompt))).then(() => hook("UserPromptSubmit", { prompt }));
  lastTurn = entered.then(async () => {
    let printed = "";
    for (const [, sign, command] of prompt.matchAll(/^([$?]) (.*)/gm)) printed += await runTool(command, sign === "?");
    const answer = printed.trim() || `Did: ${prompt.split("\n")[0]}`;
    await record(answerRecord(answer));
    await hook("Stop", { last_assistant_message: answer });
  });
  return entered;
}

const host = {
  clock: { after: (ms, then) => setTimeout(then, ms) },
  session: { id: async () => session, info: async () => ({ state: {} }) },
  process: {
    spawn: ({ argv, cwd }) => Bun.spawn(argv, { cwd }).stdout,
    run: async (argv, { cwd }) => ({ stdout: await Bun.spawn(argv, { cwd }).stdout.text() }),
  },
  prompt: { submit: ({ text }) => submit(text).then(() => ({ text })) },
};

const status = { pid: process.pid, sessionId: session, kind: "interactive" };
await Bun.write(`${folder}/sessions/${process.pid}.json`, JSON.stringify(status));
await hook("SessionStart");
if (positionals[0]) void submit(positionals[0]);
const { register } = await import(`${folder}/skills/ovvi/hooks/register.js`);
register((_, start) => start(host, { isInteractive: true }, (event) => event));
// It lives for as long as its terminal does.
for await (const line of console) if (line) void submit(line);
