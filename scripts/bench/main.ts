import { cpus } from "node:os";
import { Report } from "./report.ts";

/** Each part, and the file that exports it under its name. */
const PARTS: Record<string, string> = {
  calls: "calls",
  crowd: "calls",
  panes: "calls",
  mcp: "mcp",
  hooks: "hooks",
  listeners: "listeners",
  messages: "messages",
  push: "push",
  idle: "idle",
  stale: "idle",
  month: "month",
  remote: "machines",
  upgrade: "upgrade",
  stream: "stream",
  download: "download",
  fleet: "machines",
  forward: "forward",
  window: "window",
  agents: "agents",
  tasks: "tasks",
  ended: "tasks",
  screen: "screen",
  phone: "phone",
  explorer: "explorer",
  git: "git",
  review: "review",
  plugins: "plugins",
  chat: "chat",
  upload: "upload",
  tmux: "tmux",
  echo: "echo",
  growth: "growth",
  dev: "dev",
};

const words = process.argv.slice(2);
if (words[0] === "--part") {
  const [, name = ""] = words;
  const report = new Report();
  report.heading(name);
  await (await import(`./${PARTS[name]}.ts`))[name](report);
  process.exit(report.missed === 0 ? 0 : 1);
}

const chosen = words.length > 0 ? words : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`there is no part ${unknown}; the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const herdr = process.env.OVVI_TEST_HERDR ? "the real herdr" : "the stand-in herdr";
console.log(`Bun ${Bun.version}, ${cpus().length} × ${cpus()[0]?.model}, ${herdr}`);
// Each in a process of its own, because `stream` measures that process's memory.
const missed = chosen.filter(
  (name) =>
    !Bun.spawnSync([process.execPath, import.meta.path, "--part", name], { stdout: "inherit", stderr: "inherit" })
      .success,
);
console.log(`\n${missed.length === 0 ? "Every target is met." : `Missed in: ${missed.join(", ")}.`}`);
process.exit(missed.length === 0 ? 0 : 1);
