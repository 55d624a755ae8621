// Stands in for Claude Code as the host of ovvi's mod: `bun mod-host.ts <session>`. It prints each prompt that enters,
// with the time. While `~/stopped` exists it drops prompts, as Claude Code does after Escape.
import { existsSync } from "node:fs";

const [session_id] = process.argv.slice(2);
const home = process.env.HOME;

async function hook(hook_event_name: string, fields = {}) {
  const stdin = Buffer.from(JSON.stringify({ hook_event_name, session_id, cwd: process.cwd(), ...fields }));
  await Bun.spawn([`${home}/.cache/ovvi/bin/ovvi`, "hook", "claude"], { stdin }).exited;
}

const $ = {
  clock: { after: (ms, then) => setTimeout(then, ms) },
  session: { id: async () => session_id, info: async () => ({ state: { status: "idle" } }) },
  process: {
    spawn: ({ argv, cwd }) => Bun.spawn(argv, { cwd }).stdout,
    run: async (argv, { cwd }) => ({ stdout: await Bun.spawn(argv, { cwd }).stdout.text() }),
  },
  prompt: {
    async submit({ text, asUser }) {
      if (existsSync(`${home}/stopped`)) return { drop: "the session was stopped and nobody has sent input since" };
      console.log(JSON.stringify({ text, asUser, time: performance.timeOrigin + performance.now() }));
      await hook("UserPromptSubmit", { prompt: text });
      await hook("Stop", { last_assistant_message: `Did: ${text}` });
      return { text };
    },
  },
};

const handlers = {};
const { register } = await import(`${home}/.claude/skills/ovvi/hooks/register.js`);
register((name, handler) => Object.assign(handlers, { [name]: handler }));
await hook("SessionStart");
await handlers["session.start"]($, { isInteractive: true }, (event) => event);
// Each line of input is a hook's event that the test wants from this process.
for await (const line of console) if (line) await hook(...(JSON.parse(line) as [string]));
