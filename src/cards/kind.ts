import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { shorten } from "../protocol/text.ts";

export interface Opens {
  /** Patterns for a file's base name. */
  files: string[];
  /** Patterns for a whole address. */
  urls: string[];
  folders: boolean;
  git: boolean;
  /** A kind with the priority `option` is never chosen as the default. */
  priority: "default" | "option";
}

export const OPENS_NOTHING: Opens = { files: [], urls: [], folders: false, git: false, priority: "default" };

/** The machine and folder against which an argument's paths are resolved. */
export interface PathContext {
  machine: Machine;
  cwd: string;
  /** The value of `--base`. */
  base?: string;
  /** The branch of the git card from which another change is chosen. */
  branch?: string;
}

/** What `ovvi plugins` lists for a kind. */
export interface KindListing {
  id: string;
  name: string;
  icon: string;
  description: string;
  version: string;
  opens: Opens;
  chooser: string | null;
  /** Where the plugin came from, or `app` for a built-in kind. */
  source: string;
  /** The path of the plugin's log on the listener's computer. */
  log: string | null;
}

/** The commit at which a change ends, and its branch. A detached HEAD has no branch. */
export interface Checkout {
  commit: string;
  branch?: string;
}

export interface CardKind extends KindListing {
  /** Makes a card's argument from the words after the kind's id, or refuses them. */
  resolve(words: readonly string[], from: PathContext): Promise<string>;
  /** Returns the part of the card that the words name, if the card's argument is wider than that. */
  part?(words: readonly string[], from: PathContext): Promise<string | undefined>;
  /** Whether a person who reads the card `shown` can give a verdict on `asked`, which is another argument. */
  standsFor?(shown: string, asked: string): boolean;
  /** Returns what the card `arg`, which `words` named, is a change of. */
  checkout?(arg: string, words: readonly string[], from: PathContext): Promise<Checkout | undefined>;
  /** Returns a card's title, for a kind where the last part of the argument is a poor title. */
  title?(arg: string): string | undefined;
  /** The kind opens any address, or any path, that no other kind claims as its default. */
  fallbackFor?: "urls" | "paths";
  /** The kind is not offered for a file on a remote machine. */
  localFilesOnly?: boolean;
}

export interface BrokenPlugin {
  id: string;
  source: string;
  error: string;
}

export function notFound(id: string, broken: readonly BrokenPlugin[]): OvviError {
  const fault = broken.find((plugin) => plugin.id === id)?.error;
  const none = `there is no kind ${JSON.stringify(shorten(id, 80))}; \`ovvi plugins\` lists them`;
  return new OvviError("plugin_not_found", fault ? `the plugin ${id} cannot load: ${fault}` : none);
}
