import { cpus } from "node:os";
import { calls, crowd, panes } from "./calls.ts";
import { chat } from "./chat.ts";
import { explorer } from "./explorer.ts";
import { git } from "./git.ts";
import { idle } from "./idle.ts";
import { fleet, remote } from "./machines.ts";
import { mcp } from "./mcp.ts";
import { plugins } from "./plugins.ts";
import { Report } from "./report.ts";
import { stream } from "./stream.ts";
import { window } from "./window.ts";

const PARTS: Record<string, (report: Report) => Promise<void>> = {
  calls,
  crowd,
  panes,
  mcp,
  idle,
  remote,
  stream,
  fleet,
  window,
  explorer,
  git,
  plugins,
  chat,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = chosen.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`there is no part ${unknown}; the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const herdr = process.env.OVVI_TEST_HERDR ? "the real herdr" : "the stand-in herdr";
console.log(`Bun ${Bun.version}, ${cpus().length} × ${cpus()[0]?.model}, ${herdr}`);
const report = new Report();
for (const name of chosen) {
  report.heading(name);
  await PARTS[name]?.(report);
}
console.log(`\n${report.missed === 0 ? "Every target is met." : `${report.missed} missed.`}`);
process.exit(report.missed === 0 ? 0 : 1);
