import { constants, copyFileSync, mkdirSync, rmSync } from "node:fs";
import { namesIn } from "../../../client/files.ts";
import { type HookInput, stringOrEmpty, tryStringify } from "../../../client/hook-input.ts";
import { uploadsFolder } from "../../../protocol/paths.ts";

const MAX_FILES = 100;
const UPLOAD = /\/\.cache\/ovvi\/uploads\/([0-9a-f]{8})\//g;

/**
 * Gemini reads only its workspace and its own folder for the project. So each upload that a prompt or a tool's result
 * names is copied to that folder, until the conversation ends. Returns what the hook must print to tell the model so.
 */
export function lendUploads(event: HookInput, home: string): string | undefined {
  const { hook_event_name: hookEventName, session_id, transcript_path, prompt, tool_response } = event;
  const project = /^(\/.+)\/chats\/[^/]+$/.exec(stringOrEmpty(transcript_path))?.[1];
  if (!project || !/^[\w-]+$/.test(stringOrEmpty(session_id))) return undefined;
  const lent = `${project}/${session_id}/ovvi-uploads`;
  if (hookEventName === "SessionEnd") rmSync(lent, { recursive: true, force: true });
  if (hookEventName !== "BeforeAgent" && hookEventName !== "AfterTool") return undefined;
  const text = tryStringify([prompt, Object(tool_response).llmContent]) ?? "";
  const ids = [...new Set(Array.from(text.matchAll(UPLOAD), ([, id]) => id))].slice(0, MAX_FILES);
  const lines = ids.flatMap((id) =>
    namesIn(`${uploadsFolder(home)}/${id}`).map((name) => {
      const [file, copy] = [`${uploadsFolder(home)}/${id}/${name}`, `${lent}/${id}/${name}`];
      mkdirSync(`${lent}/${id}`, { recursive: true, mode: 0o700 });
      copyFileSync(file, copy, constants.COPYFILE_FICLONE);
      return `${file} is outside the workspace. Read it at ${copy}`;
    }),
  );
  const hookSpecificOutput = { hookEventName, additionalContext: lines.join("\n") };
  return lines.length > 0 ? `${JSON.stringify({ hookSpecificOutput })}\n` : undefined;
}
