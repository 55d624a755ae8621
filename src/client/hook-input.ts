import { MAX_AGENT_TEXT } from "../protocol/agent-log.ts";
import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";

/** A busy machine can delay an event by seconds, but an input that never ends must not hold up the agent for good. */
const INPUT_S = 30;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;
/** The limits on a string of a brief event: at its top, and further in. A permission is also kept whole. */
const [TEXT_LENGTH, INNER_LENGTH] = [2000, 500];
const BRIEF_LENGTH = 12_000;
const LIST_LENGTH = 50;
const DEPTH = 4;
/** A permission gets half of a request's input limit, because a decision may return it with additions. */
const MAX_PERMISSION_BYTES = MAX_INPUT_BYTES / 2;

/** An agent's event as JSON gave it, so any field may hold anything. */
export type HookInput = Record<string, unknown>;

export async function readHookInput(): Promise<HookInput> {
  const tooLarge = (): OvviError => new OvviError("usage", "the event is larger than 64 MiB");
  // A file reports its size, but a pipe's size reads as infinite.
  if (Number.isFinite(Bun.stdin.size) && Bun.stdin.size > MAX_EVENT_BYTES) throw tooLarge();
  const bytes = await new Promise<Uint8Array>((resolve, reject) => {
    setTimeout(() => reject(new OvviError("usage", `stdin did not end within ${INPUT_S} s`)), INPUT_S * 1000);
    Bun.stdin
      .slice(0, MAX_EVENT_BYTES + 1)
      .bytes()
      .then(resolve, reject);
  });
  if (bytes.length > MAX_EVENT_BYTES) throw tooLarge();
  try {
    const event: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (isObject(event)) return event;
  } catch {
    // Invalid JSON gets the same message as JSON that is not an object.
  }
  throw new OvviError("usage", "stdin is not a hook's event: not a JSON object");
}

/** Returns what an agent's log keeps of an event. The fields that say most come first, so they always have room. */
export function briefEvent(event: HookInput): HookInput {
  const { hook_event_name, session_id, cwd, transcript_path, last_assistant_message } = event;
  const { tool_response: _, permission_suggestions: _suggestions, tool_input, ...rest } = event;
  const kept = { hook_event_name, session_id, cwd, transcript_path, last_assistant_message, ...rest };
  const whole = hook_event_name === "PermissionRequest" ? { ...kept, tool_input } : kept;
  return clip(whole, DEPTH, { left: BRIEF_LENGTH }) as HookInput;
}

/** Returns a permission's event as JSON, with its whole input. If that does not fit, the event has `ovvi_cut`. */
export function permissionJson(event: HookInput): string {
  const [brief, { tool_input, permission_suggestions }] = [briefEvent(event), event];
  const whole = tryStringify({ ...brief, tool_input, permission_suggestions });
  return whole && Buffer.byteLength(whole) <= MAX_PERMISSION_BYTES
    ? whole
    : JSON.stringify({ ...brief, ovvi_cut: true });
}

/** Returns undefined for a value that is nested too deeply to serialise. */
export function tryStringify(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** `room.left` counts the characters that the whole result may still use. */
function clip(value: unknown, depth: number, room: { left: number }, field = ""): unknown {
  room.left -= 8;
  if (typeof value === "string") {
    const atTop = field === "last_assistant_message" ? MAX_AGENT_TEXT : TEXT_LENGTH;
    const length = depth === DEPTH - 1 ? atTop : INNER_LENGTH;
    const text = value.length > length ? `${value.slice(0, length - 1).toWellFormed()}…` : value;
    room.left -= text.length;
    return text;
  }
  if (typeof value !== "object" || value === null) return value;
  const kept: [string, unknown][] = [];
  for (const key in value) {
    if (depth === 0 || kept.length === LIST_LENGTH || room.left < 0) break;
    room.left -= key.length;
    if (key.length <= INNER_LENGTH) kept.push([key, clip((value as HookInput)[key], depth - 1, room, key)]);
  }
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

export function isObject(value: unknown): value is HookInput {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function stringOrEmpty(value: unknown): string {
  return typeof value === "string" ? value : "";
}
