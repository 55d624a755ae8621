import { existsSync } from "node:fs";
import { binFolder, type Environment } from "../protocol/paths.ts";

export const MCP_ARGS = ["mcp", "--core"];
export const SKILL = "the skill";
export const NOT_OURS = "ovvi did not write it; give it another name first";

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

/** The person's own entries that setup would take for its own, each by its name and with what is needed to put it back. */
export type Theirs = Readonly<Record<string, unknown>>;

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
  remove(text: string | undefined, theirs: Theirs): string | undefined;
  /** The entries in the text that setup makes too, and that nothing in them shows to be ovvi's. */
  lookalikes?(text: string | undefined): Theirs;
}

/** For a program that takes its settings from any of several files. */
export function firstExisting(paths: readonly string[]): string | undefined {
  return paths.find(existsSync);
}

/** Whether a command or a text names a shim. A relay's `HOME` may be spelt otherwise than the shell's that ran setup. */
export function namesShim(text: string): boolean {
  return text.includes(`${binFolder("")}/ovvi`);
}

/** The skill in ovvi's source names the shim from `~`, and so a copy that the person made does not pass. */
export function isSetupsSkill(text = ""): boolean {
  return /^`ovvi` below stands for `'?\//m.test(text);
}

export function skillChange(folder: string, { skill }: SetupContext): FileChange {
  return {
    path: `${folder}/ovvi/SKILL.md`,
    about: SKILL,
    isOwn: true,
    apply(text) {
      if (text && !text.includes("`ovvi` below stands for")) throw new Error(NOT_OURS);
      return skill;
    },
    remove: (text) => (isSetupsSkill(text) ? undefined : text),
  };
}
