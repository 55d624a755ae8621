/** What the default export of a plugin's entry is called with. Its page is a sandboxed frame, all its own. */
export interface Ovvi {
  card: Card;
  /** On the card's machine. A relative path leads from `card.cwd`, and a file has at most 16 MiB. */
  files: Files;
  /** On the card's machine, with no shell. It has 30 s at most, and 4 MiB of output. */
  run(
    argv: string[],
    options?: { cwd?: string; stdin?: string /** In milliseconds. */; timeout?: number },
  ): Promise<Ran>;
  /** As `ovvi open` does. `how` is `right` by default. */
  open(arg: string, options?: { plugin?: string; how?: "replace" | "right" | "down" | "tab" | "float" }): Promise<void>;
  /** One JSON value of at most 256 KiB for this card, which outlasts reloads and restarts. Null at first. */
  state: { get(): Promise<unknown>; set(value: unknown): Promise<void> };
  toast(text: string): void;
  clipboard: { write(text: string): Promise<void> };
  /** The CSS variables --text, --dim, --divider, --card, --accent and --error follow it. */
  readonly theme: Theme;
  /** Gives the way to stop listening. */
  on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => void): () => void;
}

export type Theme = "light" | "dark";

export interface Card {
  /** Permanent. */
  readonly id: string;
  /** A path, a folder ending in a slash, a URL, or empty. */
  readonly arg: string;
  readonly cwd: string;
  /** The machine's name. */
  readonly machine: string;
  readonly visible: boolean;
  /** Shows something else in this card. Back returns. */
  go(arg: string): Promise<void>;
  /** Says that the first screen is drawn. */
  ready(): void;
  /** While it is true, nothing replaces or reloads the card. */
  setDirty(dirty: boolean): void;
}

export interface Files {
  read(path: string): Promise<{ text: string; hash: string; writable: boolean }>;
  readBytes(path: string): Promise<{ bytes: Uint8Array; hash: string; writable: boolean }>;
  list(folder: string): Promise<{ name: string; folder: boolean; ignored: boolean }[]>;
  /** Atomic. With `over`, only in place of the file with that hash, or of none if it is null. */
  write(path: string, data: string | Uint8Array, options?: { over?: string | null }): Promise<{ hash: string }>;
  /** Calls `changed` after each change while the card is in view, and on its return. Gives the way to stop. */
  watch(path: string, changed: () => void): () => void;
}

export interface Ran {
  /** Null when it was stopped for printing too much. */
  code: number | null;
  stdout: string;
  stderr: string;
  truncated: boolean;
}

export interface Events {
  /** The card's new argument. A plugin that does not listen for it is loaded afresh instead. */
  place: string;
  /** The person pressed Ctrl+S or ⌘S. */
  save: undefined;
  visible: boolean;
  theme: Theme;
}

/** What a call rejects with. */
export interface Failure extends Error {
  code: "notFound" | "notText" | "tooLarge" | "changed" | "timeout" | "closed" | "failed";
}
