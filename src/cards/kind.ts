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
  /** An `option` is never the default. */
  priority: "default" | "option";
}

export const OPENS_NOTHING: Opens = { files: [], urls: [], folders: false, git: false, priority: "default" };

/** Where an argument's paths lead from. */
export interface PathContext {
  machine: Machine;
  cwd: string;
}

/** What `ovvi plugins` tells of a kind. */
export interface KindListing {
  id: string;
  name: string;
  icon: string;
  description: string;
  version: string;
  opens: Opens;
  chooser: string | null;
  /** `app` for a built-in one. */
  source: string;
  /** A file on the listener's computer. */
  log: string | null;
}

/** What a work tree has checked out. A detached one has no branch. */
export interface Checkout {
  commit: string;
  branch?: string;
}

/** A sort of card. */
export interface CardKind extends KindListing {
  /** Makes a card's argument from the words after the kind's id, or refuses them. */
  resolve(words: readonly string[], from: PathContext): Promise<string>;
  /** The part of the card that the words name, where its argument is wider than they are. */
  part?(words: readonly string[], from: PathContext): Promise<string | undefined>;
  /** Kept when a review is sent, to tell in the next round what has changed. */
  snapshot?(arg: string, machine: Machine): Promise<string | undefined>;
  /** Whether a person who reads the card `shown` can give a verdict on `asked`, which is another argument. */
  standsFor?(shown: string, asked: string): boolean;
  /** For a card that shows whatever its folder has checked out. */
  checkout?(arg: string, machine: Machine): Promise<Checkout | undefined>;
  /** The text to which a comment on that file refers, where that is not the text on the disk. */
  textElsewhere?(arg: string, machine: Machine, path: string): Promise<string | undefined>;
  /** A card's title, where the last part of its argument would not do. */
  title?(arg: string): string | undefined;
  /** It opens those of them that no kind claims as its default. */
  fallbackFor?: "urls" | "paths";
  /** It is not offered for a file on a remote machine. */
  localFilesOnly?: boolean;
}

/** A plugin that cannot load. */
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
