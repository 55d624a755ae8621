/** The names are kept apart from the verbs' code, because every call reads this list and must not load that code. */
export const LOCAL_VERBS = [
  "serve",
  "window",
  "device",
  "machine",
  "service",
  "install",
  "uninstall",
  "doctor",
  "setup",
  "agents",
  "send",
  "inbox",
  "answer",
  "wait",
  "log",
  "mcp",
  "hook",
  "completion",
] as const;
/** ovvi runs these itself, so help leaves them out. */
const INTERNAL_VERBS = ["relay", "draw-card", "bundle-plugin", "outbox", "setup-step", "conversations"] as const;
export type VerbName = (typeof LOCAL_VERBS | typeof INTERNAL_VERBS)[number];

const OWN_OPTIONS = ["--help", "-h", "--version"];

export function isLocalVerb(word: string | undefined): boolean {
  return [...LOCAL_VERBS, ...INTERNAL_VERBS, ...OWN_OPTIONS].includes(word ?? "");
}
