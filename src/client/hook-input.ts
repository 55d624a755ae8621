import { OvviError } from "../protocol/errors.ts";
import { MAX_INPUT_BYTES } from "../protocol/limits.ts";

const INPUT_MS = 1000;
const MAX_EVENT_BYTES = 64 * 1024 * 1024;
/** The limit on each string in an event. A permission's input is instead sent whole, or marked as cut. */
const TEXT_LENGTH = 4096;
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
    setTimeout(() => reject(new OvviError("usage", "stdin did not end within 1 s")), INPUT_MS);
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

/**
 * Returns what the listener needs of an event, as JSON that fits in a request. It adds `ovvi_call`, which is the same
 * for a tool call's permission and its result, and `ovvi_cut` if a permission did not fit whole.
 */
export function eventJson(event: HookInput): string {
  const { tool_input, tool_response: _, permission_suggestions, ...rest } = event;
  const brief = { ...(clip(rest, DEPTH, { left: MAX_INPUT_BYTES / 32 }) as HookInput), ovvi_call: fingerprint(event) };
  if (event.hook_event_name !== "PermissionRequest") return JSON.stringify(brief);
  const whole = tryStringify({ ...brief, tool_input, permission_suggestions });
  if (whole && Buffer.byteLength(whole) <= MAX_PERMISSION_BYTES) return whole;
  return JSON.stringify({ ...brief, tool_input: clip(tool_input, 1, { left: TEXT_LENGTH * 4 }), ovvi_cut: true });
}

/**
 * Identifies a tool call, since no agent puts the call's id in a permission. The parts that can change are left
 * out: a question's input gains the answers, and a plan can be edited.
 */
function fingerprint({ tool_name, tool_input }: HookInput): string | undefined {
  if (typeof tool_name !== "string") return undefined;
  const input = isObject(tool_input) ? tool_input : {};
  const essence = tool_name === "ExitPlanMode" ? "" : (input.command ?? input.questions ?? input.file_path ?? input);
  return Bun.hash(`${tool_name} ${tryStringify(essence)}`).toString(36);
}

/** Returns undefined for a value that is nested too deeply to serialise. */
function tryStringify(value: unknown): string | undefined {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/** `room.left` counts the characters that the whole result may still use. */
function clip(value: unknown, depth: number, room: { left: number }): unknown {
  room.left -= 8;
  if (typeof value === "string") {
    const text = value.length > TEXT_LENGTH ? value.slice(0, TEXT_LENGTH).toWellFormed() : value;
    room.left -= text.length;
    return text;
  }
  if (typeof value !== "object" || value === null) return value;
  const kept: [string, unknown][] = [];
  for (const key in value) {
    if (depth === 0 || kept.length === LIST_LENGTH || room.left < 0) break;
    room.left -= key.length;
    if (key.length <= TEXT_LENGTH) kept.push([key, clip((value as HookInput)[key], depth - 1, room)]);
  }
  return Array.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

function isObject(value: unknown): value is HookInput {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function stringOrEmpty(value: unknown): string {
  return typeof value === "string" ? value : "";
}
