import { gather } from "../../machine/files.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import { inPieces } from "../../rpc/flow.ts";
import type { Agent } from "../agent.ts";
import { beginsWithRowOf } from "./commands.ts";
import { OpenCodeTranscript } from "./transcript.ts";

const FOLDER = cacheFolder("~");
const MAX_REPORT_BYTES = 256;

/**
 * Runs in OpenCode's terminal program, and keeps "<pid> <session>" in a file. `--session` is no substitute: it only
 * resumes, and would miss `/new` and `/sessions`. A subagent's session does not replace its parent's in the file.
 */
const PLUGIN = `import { renameSync, rmSync, writeFileSync } from "node:fs";

export default {
  id: "ovvi.session",
  async tui({ route, state, lifecycle }) {
    const file = process.env.OVVI_OPENCODE_REPORT;
    if (!file) return;
    let told;
    const timer = setInterval(() => {
      const { name, params } = route.current;
      const id = name === "home" ? "" : params?.sessionID;
      if (id === undefined || id === told || (id && state.session.get(id)?.parentID)) return;
      try {
        writeFileSync(file + ".new", process.pid + " " + id);
        renameSync(file + ".new", file);
        told = id;
      } catch {}
    }, 100);
    lifecycle.onDispose(() => {
      clearInterval(timer);
      rmSync(file, { force: true });
    });
  },
};
`;

/** A dialog's title row, which ends in the key that closes it. */
const DIALOG = /\S {3,}esc(?: {2,}|\s*$)/m;

export const opencode: Agent = {
  name: "opencode",
  leavesNoLock: true,
  stopKeys: () => ["esc", "esc"],

  async launch(machine, { prompt, resume }) {
    if (prompt && resume)
      throw new OvviError(
        "bad_argument",
        "opencode drops the prompt when it resumes, so resume it first and then write",
      );
    const folder = (await machine.files.stat({ path: FOLDER }))?.real;
    if (!folder) throw new OvviError("failed", `${FOLDER} is missing on ${machine.name}`);
    const config = `${folder}/opencode-tui.json`;
    await writeText(machine, `${folder}/opencode-plugin.js`, PLUGIN);
    // OpenCode adds these plugins to the user's own.
    await writeText(machine, config, JSON.stringify({ plugin: ["./opencode-plugin.js"] }));
    const pin = `${folder}/opencode-${crypto.randomUUID()}`;
    const args = prompt ? [`--prompt=${prompt}`] : resume ? ["--session", resume.id] : [];
    return { args, env: { OPENCODE_TUI_CONFIG: config, OVVI_OPENCODE_REPORT: pin }, pin };
  },

  switchesSilently: true,

  async discover(machine, { processes }, pin) {
    if (!pin || !(await machine.files.stat({ path: pin }))) return undefined;
    const chunks = machine.files.read({ path: pin, limit: MAX_REPORT_BYTES }, new AbortController().signal);
    // The plugin deletes the file when OpenCode quits.
    const report = await gather(chunks, MAX_REPORT_BYTES).then(String, () => "");
    const [writer, session] = report.split(" ");
    return (processes.some(({ pid }) => String(pid) === writer) && session) || undefined;
  },

  transcript: (machine, conversation) => new OpenCodeTranscript(machine, conversation),
  asks: (screen) => DIALOG.test(screen),
  /** During a turn, the row under the input box says how to interrupt. */
  works: (screen) => /^ *╹.*\n.* esc (again to )?interrupt\b/m.test(screen),
  typed,
  openEnding: /@\S*$/,
  menu: { offersAnother: (screen, word) => !beginsWithRowOf(typed(screen) ?? "", word) },
};

/** The input box has a bar at its left, a last row that names the mode, and a bottom edge of its full width. */
function typed(screen: string): string | undefined {
  const lines = screen.split("\n");
  const end = lines.findLastIndex((line) => /^ *╹/.test(line));
  const foot = /╹▀*/.exec(lines[end] ?? "");
  if (!foot) return undefined;
  const start = lines.slice(0, end).findLastIndex((line) => line[foot.index] !== "┃") + 1;
  const right = foot[0].length > 1 ? foot.index + foot[0].length : undefined;
  const rows = lines.slice(start, end).map((line) => line.slice(foot.index + 1, right).trim());
  if (rows.pop() === "Shell") return "!";
  const text = rows.join("\n").trim();
  return /^Ask anything(…|\.{3})\s+"[^"]*"$/.test(text) ? "" : text;
}

async function writeText(machine: Machine, path: string, text: string): Promise<void> {
  await Array.fromAsync(machine.files.write({ path }, new AbortController().signal, inPieces(Buffer.from(text))));
}
