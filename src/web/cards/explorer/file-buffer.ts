import { batch, computed, signal } from "@preact/signals";
import { codeOf, messageOf } from "../../../protocol/errors.ts";
import type { OnDisk } from "../../../server/api/files.ts";
import { type Decoded, decode, encode } from "../../../text/decode.ts";
import { readBytes, watch, write } from "../../state/disk.ts";
import { isClosure, type ListenerLink } from "../../state/link.ts";

const SAVE_DEADLINE_MS = 120_000;
const NO_TEXT: Decoded = { text: "", bom: false, ending: "\n", utf8: true };

export interface Version {
  hash: string;
  writable: boolean;
  /** The file's text. It is undefined for a binary file. */
  decoded?: Decoded;
}

export interface FileError {
  code?: string;
  message: string;
}

/** An editor's text, which is too slow to convert to a string at every key. */
export interface EditorText {
  length: number;
  toString(): string;
}

export function fileErrorOf(error: unknown): FileError {
  return { code: codeOf(error), message: messageOf(error) };
}

/** One file as it is on disk, and the person's edits to it. */
export class FileBuffer {
  /** The version of the file that the edits were made to. */
  readonly base = signal<Version | undefined>(undefined);
  /** Why the file could not be read the last time. */
  readonly fault = signal<FileError | undefined>(undefined);
  /** The edited text. It is undefined when there is nothing to save. */
  readonly edits = signal<EditorText | undefined>(undefined);
  /** The text to load into the editor. It is a new object each time that the editor must replace its contents. */
  readonly given = signal({ text: "" });
  readonly saving = signal(false);
  private readonly latest = signal<Version | undefined>(undefined);
  private typed?: EditorText;
  /** The last text that `rewrite` is to save. */
  private rewritten?: string;

  readonly dirty = computed(() => this.edits.value !== undefined || this.saving.value);
  readonly outdated = computed(
    () => this.dirty.value && !this.saving.value && this.latest.value?.hash !== this.base.value?.hash,
  );

  constructor(
    private readonly link: ListenerLink,
    readonly file: OnDisk,
  ) {}

  async follow(signal: AbortSignal): Promise<void> {
    for await (const _ of watch(this.link, this.file, signal)) await this.read(signal);
  }

  edit(typed: EditorText): void {
    this.typed = typed;
    const text = this.base.value?.decoded?.text;
    this.edits.value = typed.length === text?.length && typed.toString() === text ? undefined : typed;
    if (!this.dirty.value && this.latest.value?.hash !== this.base.value?.hash) this.revert();
  }

  /** Applies a change from outside the editor, and saves it unless that would also save what the person has typed. */
  async rewrite(text: string): Promise<void> {
    const joinsEdits = this.edits.value !== undefined && this.edits.value !== this.rewritten;
    batch(() => {
      this.given.value = { text };
      this.edit(text);
    });
    if (joinsEdits) return;
    this.rewritten = text;
    // A change made during a save is saved by the loop of the call that began that save.
    while (this.edits.value === this.rewritten && !this.saving.value && this.base.value?.decoded?.utf8)
      await this.save();
  }

  /** Discards the edits and returns to the version on disk. */
  revert(): void {
    batch(() => {
      this.base.value = this.latest.value;
      this.edits.value = undefined;
      this.given.value = { text: this.latest.value?.decoded?.text ?? "" };
    });
  }

  /** Restores edits made to the version with that hash. If the file has changed since, they are `outdated`. */
  restore(text: string, hash: string): void {
    const { decoded, writable = true } = this.latest.value ?? {};
    batch(() => {
      this.base.value = { hash, writable, decoded: decoded?.utf8 ? decoded : NO_TEXT };
      this.given.value = { text };
      this.edit(text);
    });
  }

  /** Saves the edits. With `anyway`, it overwrites only the version that was last read, or recreates a deleted file. */
  async save(anyway = false): Promise<void> {
    const [base, edits] = [this.base.value, this.edits.value];
    if (!base?.decoded?.utf8 || !edits || this.saving.value) return;
    const over = !anyway ? base.hash : this.fault.value?.code === "ENOENT" ? null : this.latest.value?.hash;
    const decoded = { ...base.decoded, text: edits.toString() };
    const deadline = AbortSignal.timeout(SAVE_DEADLINE_MS);
    const known = this.latest.value;
    this.saving.value = true;
    try {
      const hash = await write(this.link, { ...this.file, over }, encode(decoded), deadline);
      this.base.value = { hash, writable: true, decoded };
      // If `latest` has changed, the watch has already seen this save or a later one.
      if (this.latest.value === known) this.latest.value = this.base.value;
      this.fault.value = undefined;
    } finally {
      batch(() => {
        this.saving.value = false;
        this.edit(this.typed ?? edits);
      });
    }
  }

  private async read(signal: AbortSignal): Promise<void> {
    try {
      const { bytes, ...state } = await readBytes(this.link, this.file, signal);
      const version = { ...state, decoded: decode(bytes) };
      batch(() => {
        this.fault.value = undefined;
        this.latest.value = version;
        if (version.hash === this.base.value?.hash) this.base.value = version;
        else if (!this.dirty.value) this.revert();
        // A save can succeed even though its reply is lost when the link drops.
        else if (!this.saving.value && version.decoded?.text === this.edits.value?.toString()) this.revert();
      });
    } catch (error) {
      if (isClosure(error)) throw error;
      this.fault.value = fileErrorOf(error);
    }
  }
}
