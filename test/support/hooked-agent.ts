import { appendFileSync } from "node:fs";
import { answerRecord, promptRecord } from "./agent.ts";
import { type Home, OVVI } from "./home.ts";
import type { Env } from "./process.ts";

/** Plays a Claude Code that works on `prompt` in `cwd`, through the real hook and with a transcript. */
export async function hookedAgent(home: Home, cwd: string, prompt: string, pane: Env = {}) {
  const session = crypto.randomUUID();
  const transcript = home.write(`.claude/projects/project/${session}.jsonl`, "");
  const launch = { cwd, env: { ...pane, CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session } };
  const append = (...records: object[]) =>
    appendFileSync(transcript, records.map((record) => `${JSON.stringify(record)}\n`).join(""));
  const hook = (event: object) =>
    home.spawn([OVVI, "hook", "claude"], {
      ...launch,
      stdin: JSON.stringify({ session_id: session, transcript_path: transcript, cwd, ...event }),
    });
  append(promptRecord(prompt));
  await hook({ hook_event_name: "UserPromptSubmit", prompt }).done;
  return {
    append,
    hook,
    ovvi: (...args: string[]) => home.ovvi(args, launch),
    /** Returns the hook, which waits for the decision. */
    asksToRun(command: string, description?: string, after?: string) {
      const call = { type: "tool_use", id: crypto.randomUUID(), name: "Bash", input: { command, description } };
      if (after) append(answerRecord(after));
      append({ ...answerRecord(""), message: { role: "assistant", content: [call] } });
      return hook({ hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: call.input });
    },
    async finishes(message: string) {
      append(answerRecord(message));
      await hook({ hook_event_name: "Stop", last_assistant_message: message }).done;
    },
  };
}
