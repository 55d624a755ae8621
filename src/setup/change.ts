import { existsSync } from "node:fs";
import type { Environment } from "../protocol/paths.ts";

export const SKILL = "the skill";
export const NOT_OURS = "ovvi did not write it; give it another name first";

/** This line tells the skill that setup wrote from a copy of the one in ovvi's source. */
const SKILL_MARK = "<!-- Written by `ovvi setup`, which overwrites it. -->\n";

/** What every agent's setup is made from. */
export interface SetupContext {
  env: Environment;
  /** An absolute path, which says where the files are and must not be written into one. */
  home: string;
  /** The text of `SKILL.md`. */
  skill: string;
  /** The MCP tools that the agent may call without asking. */
  preAllowed: readonly string[];
  /** Whether the window takes the place of the agent's own dialog. Undefined keeps an earlier choice. */
  approvals?: boolean;
}

/** The person's own entries that setup could mistake for its own, by name, with what is needed to restore each. */
export type Theirs = Readonly<Record<string, unknown>>;

/**
 * One change to one file. `apply` and `remove` get its text with no BOM and with LF line ends, or undefined if there is
 * no such file. They return the text unchanged when there is nothing to do, and throw when they cannot read it.
 */
export interface FileChange {
  path: string;
  /** What the change adds, such as "the MCP server". */
  about: string;
  /** The whole file is ovvi's, so a preview need not show it. */
  isOwn?: boolean;
  /** Text that shows the change in a file which does not name ovvi's cache. */
  sign?: string;
  apply(text: string | undefined, theirs?: Theirs): string;
  /** Returns the text without the change, or undefined to remove the file. */
  remove(text: string | undefined, theirs: Theirs): string | undefined;
  /** Returns the entries in the text that setup also makes, and that carry no sign of being ovvi's. */
  lookalikes?(text: string | undefined): Theirs;
  /** Says what the person must still do, given the file's text with the change in it. */
  stepsLeft?(text: string): string[];
}

/** Returns the first path that exists, for a program that takes its settings from any of several files. */
export function firstExisting(paths: readonly string[]): string | undefined {
  return paths.find(existsSync);
}

/** Whether setup wrote this skill. That of 0.2.0 has no mark, and names the shim by its absolute path. */
export function isSetupsSkill(text = ""): boolean {
  return text.includes(SKILL_MARK) || /^`ovvi` below stands for `'?\//m.test(text);
}

/** A file that is all ovvi's. `isOurs` tells an earlier version of it from a file of the person's that has its name. */
export function ownFileChange(
  path: string,
  about: string,
  contents: string,
  isOurs: (text: string) => boolean,
): FileChange {
  return {
    path,
    about,
    isOwn: true,
    apply(text) {
      if (text && !isOurs(text)) throw new Error(NOT_OURS);
      return contents;
    },
    remove: (text) => (text && isOurs(text) ? undefined : text),
  };
}

export function skillChange(folder: string, { skill }: SetupContext): FileChange {
  return {
    path: `${folder}/ovvi/SKILL.md`,
    about: SKILL,
    isOwn: true,
    apply(text) {
      if (text && !text.includes("`ovvi` below stands for")) throw new Error(NOT_OURS);
      return `${skill}\n${SKILL_MARK}`;
    },
    remove: (text) => (isSetupsSkill(text) ? undefined : text),
  };
}
