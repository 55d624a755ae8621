/** What the default export of a plugin's entry is called with. The plugin has a sandboxed frame of its own. */
export interface Ovvi {
  card: Card;
  /** The files of the card's machine. A relative path starts from `card.cwd`, and a file has at most 16 MiB. */
  files: Files;
  /** Runs a program on the card's machine, with no shell. It may take 30 s and print 4 MiB. */
  run(
    argv: string[],
    options?: { cwd?: string; stdin?: string /** In milliseconds. */; timeout?: number },
  ): Promise<Ran>;
  /** Opens a card, as `ovvi open` does. `how` is `right` by default. */
  open(arg: string, options?: { plugin?: string; how?: "replace" | "right" | "down" | "tab" | "float" }): Promise<void>;
  /** One JSON value of at most 256 KiB for this card, which outlasts reloads and restarts. It starts as null. */
  state: { get(): Promise<unknown>; set(value: unknown): Promise<void> };
  toast(text: string): void;
  clipboard: { write(text: string): Promise<void> };
  /** The CSS variables --text, --dim, --divider, --card, --accent and --error follow the theme. */
  readonly theme: Theme;
  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => void): () => void;
}

export type Theme = "light" | "dark";

export interface Card {
  /** The card's id, which never changes. */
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
  /** While a card is dirty, nothing replaces or reloads it. */
  setDirty(dirty: boolean): void;
}

export interface Files {
  read(path: string): Promise<{ text: string; hash: string; writable: boolean }>;
  readBytes(path: string): Promise<{ bytes: Uint8Array; hash: string; writable: boolean }>;
  list(folder: string): Promise<{ name: string; folder: boolean; ignored: boolean }[]>;
  /** Writes atomically. With `over`, it replaces only the file with that hash, or no file if that is null. */
  write(path: string, data: string | Uint8Array, options?: { over?: string | null }): Promise<{ hash: string }>;
  /** Calls `changed` after each change while the card is in view, and on its return. Returns a function that stops. */
  watch(path: string, changed: () => void): () => void;
}

export interface Ran {
  /** The exit code, or null if the program was stopped for printing too much. */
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
