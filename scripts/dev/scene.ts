import { mkdirSync, writeFileSync } from "node:fs";
import { onAbort } from "../../src/async/abort.ts";
import { spawnTied } from "../../src/machine/local/child.ts";
import type { Environment } from "../../src/protocol/paths.ts";
import { MIGRATION_REQUEST, makeShop, REPORT, shopTranscript, TASK } from "../shop.ts";

const FINISHED = "5d0c7a52-3f1e-4b8a-9c64-0a7e2b91d3f8";
const QUESTION = "Should dark mode follow the system?";

/** The session of the agent in each folder. */
const SESSIONS: Record<string, string> = { shop: FINISHED, api: "waiting", site: "working" };

/** Makes the folders, the conversation and the terminal of the made-up agents. */
export function setScene(env: Environment): void {
  const [shop, transcripts] = [`${env.HOME}/shop`, `${env.HOME}/.claude/projects/shop`];
  makeShop(shop);
  for (const folder of [`${env.HOME}/api`, `${env.HOME}/site`, transcripts]) mkdirSync(folder, { recursive: true });
  writeFileSync(`${transcripts}/${FINISHED}.jsonl`, shopTranscript());
  if (Bun.which("tmux"))
    Bun.spawnSync(["tmux", "-u", "-f", "/dev/null", "new", "-ds", "shop", "sh"], { env, cwd: shop });
}

/** Plays the agents' part through the real client. An item that is still open does not come twice. */
export async function playScene(env: Environment, signal: AbortSignal): Promise<void> {
  async function ovvi(folder: string, args: string[], input = ""): Promise<string> {
    signal.throwIfAborted();
    const child = spawnTied(
      ["ovvi", ...args],
      { ...env, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: SESSIONS[folder] },
      `${env.HOME}/${folder}`,
    );
    onAbort(signal, () => void child.stop());
    child.stdin.write(input);
    void child.stdin.end();
    const [output, fault] = await Promise.all([new Response(child.stdout).text(), new Response(child.stderr).text()]);
    process.stderr.write(fault);
    return output;
  }
  const hook = (folder: string, event: object): Promise<string> =>
    ovvi(
      folder,
      ["hook", "claude"],
      JSON.stringify({ ...event, session_id: SESSIONS[folder], cwd: `${env.HOME}/${folder}` }),
    );

  await hook("shop", { hook_event_name: "UserPromptSubmit", prompt: TASK });
  await hook("api", { hook_event_name: "UserPromptSubmit", prompt: "Add an index on orders" });
  await hook("site", { hook_event_name: "UserPromptSubmit", prompt: "Add a dark mode" });
  await ovvi("shop", ["open", "plan.md"]);
  await ovvi("shop", ["--detach", "review", "--title", TASK]);
  if (!(await ovvi("site", ["inbox"])).includes(QUESTION)) await ovvi("site", ["--detach", "ask", QUESTION]);
  await hook("shop", { hook_event_name: "Stop", last_assistant_message: REPORT });
  signal.throwIfAborted();
  void hook("api", MIGRATION_REQUEST);
}
