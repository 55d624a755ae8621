import { existsSync } from "node:fs";
import type { Environment } from "../protocol/paths.ts";

export const MCP_ARGS = ["mcp", "--core"];

/** What every agent's setup is made from. The paths are absolute. */
export interface SetupContext {
  env: Environment;
  home: string;
  shim: string;
  /** The one folder that a sandbox must let the agent write. */
  mailbox: string;
  /** The text of `SKILL.md`. */
  skill: string;
  /** The MCP tools that the agent may call without asking. */
  preAllowed: readonly string[];
  /** Whether the window takes the place of Codex's own dialog. Undefined keeps an earlier choice. */
  approvals?: boolean;
}

/**
 * One change to one file. Both ways get its text with no BOM and with LF line ends, or undefined when there is no such
 * file; they give it back unchanged when there is nothing to do, and throw when they cannot read it.
 */
export interface FileChange {
  path: string;
  /** Such as "the MCP server". */
  about: string;
  /** The whole file is ovvi's, so a preview need not show it. */
  isOwn?: boolean;
  apply(text: string | undefined): string;
  /** Undefined removes the file. */
  remove(text: string | undefined): string | undefined;
}

/** For a program that takes its settings from any of several files. */
export function firstExisting(paths: readonly string[]): string | undefined {
  return paths.find(existsSync);
}

export function skillChange(folder: string, { skill }: SetupContext): FileChange {
  return {
    path: `${folder}/ovvi/SKILL.md`,
    about: "the skill",
    isOwn: true,
    apply: () => skill,
    remove: () => undefined,
  };
}
