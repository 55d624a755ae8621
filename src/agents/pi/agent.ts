import { posix } from "node:path";
import { gather } from "../../machine/files.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { cacheFolder } from "../../protocol/paths.ts";
import type { Agent } from "../agent.ts";
import { ruledBox } from "../input-box.ts";
import { isTranscriptPath, lastRecordsWith, linesTranscript } from "../lines.ts";
import { readRecord } from "./records.ts";

const LOOKUP_MS = 10_000;
const MAX_PATH = 4096;
/** pi does not record which session `/new`, `/fork` or `/resume` has switched to, so this extension does. */
const EXTENSION = `import { rmSync, writeFileSync } from "node:fs";
export default function (pi) {
  const pointer = process.env.OVVI_PI_POINTER;
  if (!pointer) return;
  pi.on("session_start", (_, context) => writeFileSync(pointer, context.sessionManager.getSessionFile() ?? ""));
  pi.on("session_shutdown", ({ reason }) => void (reason === "quit" && rmSync(pointer, { force: true })));
}
`;
const PREPARE = `umask 077; own=${piFolder("~")}; mkdir -p "$own" && cat > "$own/$$" && mv "$own/$$" "$own/ovvi.js" &&
printf '%s\\0' "$HOME" "$(pwd -P)" "$PI_CODING_AGENT_DIR" "$PI_CODING_AGENT_SESSION_DIR"`;

export const pi: Agent = {
  name: "pi",
  leavesNoLock: true,
  stopKeys: () => ["esc"],
  /** The session's file goes where pi would put it, so that `pi --resume` lists it. */
  async launch(machine, { cwd, prompt, resume }) {
    const run = { argv: ["sh", "-c", PREPARE], cwd, stdin: Buffer.from(EXTENSION), limit: 64 * 1024 };
    const { code, stdout, stderr } = await runOn(machine, run, AbortSignal.timeout(LOOKUP_MS));
    if (code !== 0)
      throw new OvviError("failed", `pi cannot be started on ${machine.name}: ${stderr.trim() || "no answer"}`);
    const [home = "", real = "", own, sessions] = stdout.toString().split("\0");
    const folder = sessions || `${own || "~/.pi/agent"}/sessions/--${real.slice(1).replace(/[/\\:]/g, "-")}--`;
    const name = `${new Date().toISOString().replace(/[:.]/g, "-")}_${crypto.randomUUID()}.jsonl`;
    const fromHome = folder.replace(/^~(?=\/|$)/, () => home);
    const pin = resume?.source ?? posix.resolve(real, fromHome, name);
    // pi would take a prompt that begins with `@` for the name of a file.
    const said = prompt ? ["--", prompt.replace(/^@/, " @")] : [];
    const args = ["--session", pin, "--extension", `${piFolder(home)}/ovvi.js`, ...said];
    return { args, env: { OVVI_PI_POINTER: pointerOf(home, pin) }, pin };
  },
  async discover(machine, _, pin) {
    if (!pin) return undefined;
    const pointer = machine.files.read({ path: pointerOf("~", pin), limit: MAX_PATH }, AbortSignal.timeout(LOOKUP_MS));
    return (await gather(pointer, MAX_PATH).then(String, () => "")) || pin;
  },
  transcript: (machine, conversation) =>
    linesTranscript(
      machine,
      async () => (isTranscriptPath(conversation) ? conversation : undefined),
      readRecord,
      async (path, signal) => {
        const name = (await lastRecordsWith(machine, path, '{"type":"session_info"', signal)).at(-1)?.name;
        return typeof name === "string" ? name : undefined;
      },
    ),
  /** A picker replaces the editor between the last two rules. It starts with a blank line, or names a cancel key. */
  asks(screen) {
    const box = screen.split(/^─{10,}.*$/m).at(-2) ?? "";
    return /^\n *\n\s*\S|^ *[→›] |\besc\S* (to )?cancel\b/i.test(box);
  },
  /** During a turn, the rule above pi's editor has a spinner. */
  works: (screen) => /^─+ [\u2800-\u28ff] .* ─+$/m.test(screen),
  typed: ruledBox,
  openEnding: /(\\|@\S*)$/,
};

/** Returns the folder that holds the extension, and a pointer file for each pi that runs with it. */
function piFolder(home: string): string {
  return `${cacheFolder(home)}/pi`;
}

function pointerOf(home: string, pin: string): string {
  return `${piFolder(home)}/${posix.basename(pin, ".jsonl")}`;
}
