import { basename } from "node:path";
import type { Terminal } from "./terminal.ts";

export const AGENT_KINDS = ["claude", "codex", "pi", "opencode"];
export type AgentState = "idle" | "working" | "blocked" | "unknown";

const INTERPRETER = /^(node|bun|python3?|(ba|da|z)?sh)$/;
const SHELL = /^((ba|da|z|k)?sh|fish)$/;

export function foregroundAgent(terminal: Terminal): string | undefined {
  const leader = terminal.processes?.leader;
  if (!leader) return undefined;
  const [program = "", script = ""] = leader.argv.map((word) => basename(word).replace(/\.m?js$/, ""));
  return [leader.name, program, INTERPRETER.test(program) ? script : ""].find((name) => AGENT_KINDS.includes(name));
}

export function isAtShell(terminal: Terminal): boolean {
  const leader = terminal.processes?.leader;
  return leader !== undefined && leader.pid === terminal.pid && SHELL.test(leader.name);
}

/** A spinner in the title means work, and a permission dialog a block. herdr knows many more signs. */
export function stateOnScreen({ title = "", screen }: Terminal): AgentState {
  if (title.includes("Action Required")) return "blocked";
  if (/^[\u2800-\u28ff◐-◓] /.test(title)) return "working";
  const text = screen?.read("detection").text ?? "";
  return /do you want to[\s\S]*(yes|❯)/i.test(text) ? "blocked" : "idle";
}

export function withoutSpinner(title: string | undefined): string | undefined {
  return title?.replace(/^[\u2800-\u28ff◐-◓·✢✳✶✻✽](\s+|$)/, "") || undefined;
}
