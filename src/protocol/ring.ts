import { joinFields, splitFields } from "./fields.ts";
import { MAX_TIMEOUT_S } from "./limits.ts";

const MAGIC = "ovvi-ring";

/** The one list of keys: the codec, the type and the schema that a relay's reply is read with all follow from it. */
export const RING_KEYS = [
  "host",
  "host_id",
  "pane",
  "session",
  "socket",
  "timeout",
  "longest",
  "detached",
  "from",
  "caller",
  "tmux",
  "pid",
  "listener",
] as const;

/** Who asks. With no `pane`, the asker is outside herdr and did not name the desk. */
export type Ring = Partial<Record<(typeof RING_KEYS)[number], string>>;

export function encodeRing(ring: Ring): string {
  const fields = [MAGIC, "1"];
  for (const key of RING_KEYS) if (ring[key]) fields.push(`${key}=${ring[key]}`);
  return joinFields(fields);
}

export function decodeRing(bytes: Uint8Array): Ring | undefined {
  const [magic, version, ...pairs] = splitFields(bytes) ?? [];
  if (magic !== MAGIC || version !== "1") return undefined;
  const ring: Ring = {};
  for (const key of RING_KEYS) {
    const value = pairs.find((pair) => pair.startsWith(`${key}=`))?.slice(key.length + 1);
    if (value) ring[key] = value;
  }
  return ring;
}

/** Parses a ring's `timeout` or `longest`, which is untrusted. Returns undefined unless it is a positive number. */
export function secondsOf(text: string | undefined): number | undefined {
  const seconds = Number(text);
  return seconds > 0 ? Math.min(seconds, MAX_TIMEOUT_S) : undefined;
}

/** Encodes the ring's `from`: the agent's name and its tmux pane, either of which may be unknown. */
export function encodeFrom(agent: string | undefined, tmuxPane: string | undefined): string {
  return `${agent ?? ""} ${tmuxPane ?? ""}`.trim();
}

/** Encodes the ring's `tmux` as `<socket>,<server's pid>,<pane>`. `$TMUX` begins with the same two fields. */
export function encodeTmux(server: string | undefined, pane: string | undefined): string | undefined {
  return server && pane && `${server.slice(0, server.lastIndexOf(","))},${pane}`;
}

export function decodeTmux(text = ""): { socket: string; pid: string; pane: string } | undefined {
  const [, socket, pid, pane] = /^(\/.*),(\d+),(%\d+)$/.exec(text) ?? [];
  return socket && pid && pane ? { socket, pid, pane } : undefined;
}

export function agentOfFrom(from: string | undefined): string | undefined {
  return from?.split(" ").find((word) => word !== "" && !word.startsWith("%"));
}

/** Returns what proves that nobody has changed a request or its ring since a process outside the sandbox wrote them. */
export function proofOf(ring: Ring, request: string | Uint8Array): string {
  return new Bun.SHA256().update(encodeRing(ring)).update(request).digest("hex");
}
