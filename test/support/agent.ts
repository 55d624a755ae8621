import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import type { HerdrHere, Home } from "./home.ts";
import { until } from "./wait.ts";

/** Draws what herdr reads as each state, whenever `~/agent-state` changes, and keeps what is typed at it. */
const SCRIPT = `printf '%s\\n' "$PWD" "$@" > "$HOME/agent-launch"
while :; do
  state=$(cat "$HOME/agent-state" 2>/dev/null)
  if [ "$state" != "\${shown-none}" ]; then
    shown=$state
    printf '\\033[2J\\033[3J\\033[H'
    case $state in
      quit) stty icanon echo min 1 time 0; exit ;;
      working) printf '\\033]0;⠋ Claude Code\\007' ;;
      blocked) printf '\\033]0;✳ Claude Code\\007Bash command\\nDo you want to proceed?\\n❯ 1. Yes\\n  2. No\\nEsc to cancel\\n' ;;
      *) printf '\\033]0;✳ Claude Code\\007────────────────────\\n❯ \\n────────────────────\\n' ;;
    esac
  fi
  # Waits a tenth of a second for keys.
  stty -icanon -echo min 0 time 1
  dd bs=4096 count=1 2>/dev/null >> "$HOME/agent-typed"
done`;

/** Puts a program on the PATH that herdr takes for Claude Code. */
export function installFakeAgent(home: Home) {
  home.program("claude", SCRIPT);
}

export function promptRecord(text: string) {
  return { type: "user", uuid: crypto.randomUUID(), message: { role: "user", content: text } };
}

export function answerRecord(text: string) {
  return {
    type: "assistant",
    uuid: crypto.randomUUID(),
    message: { role: "assistant", content: [{ type: "text", text }] },
  };
}

/** Runs `ovvi agent claude` from `w1:p1`, with a listener running in `home`, and waits until herdr knows it. */
export async function fakeAgent(home: Home, herdr: HerdrHere, place: string[] = [], cwd = home.path) {
  installFakeAgent(home);
  home.write("agent-launch", "");
  home.write("agent-state", "idle");
  const { pane } = (await home.ovvi(["agent", "claude", ...place, "--json"], { ...herdr.inPane(), cwd })).json;
  const [folder, ...args] = (await until(() => home.read("agent-launch"))).trimEnd().split("\n");
  const session = args[args.indexOf("--session-id") + 1];
  const transcript = home.at(`.claude/projects/project/${session}.jsonl`);
  const status = async () => (await herdr.call("pane.get", { pane_id: pane })).pane;
  await until(async () => (await status()).agent === "claude", "herdr to know the agent");
  return {
    pane: pane as string,
    folder,
    session,
    transcript,
    prompt: promptRecord,
    answer: answerRecord,
    append(...records: object[]) {
      mkdirSync(dirname(transcript), { recursive: true });
      appendFileSync(transcript, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
    },
    /** Every key that has reached it. */
    typed: () => home.read("agent-typed"),
    /** Resolves once herdr agrees. */
    async show(state: "idle" | "working" | "blocked" | "quit") {
      home.write("agent-state", state);
      const agrees = ({ agent, agent_status }) =>
        state === "quit" ? !agent : agent_status.replace("done", "idle") === state;
      await until(async () => agrees(await status()), `herdr to see the agent ${state}`);
    },
  };
}
