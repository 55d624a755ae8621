import { signal } from "@preact/signals";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { Editable } from "../../cards/editable.ts";
import { inPieces } from "../../rpc/flow.ts";
import { encode } from "../../text/decode.ts";
import type { EditorText } from "../cards/explorer/file-buffer.ts";
import { answerDraftKey } from "../pending/props.ts";
import type { DraftKeeper } from "../state/draft-keeper.ts";
import type { ListenerLink } from "../state/link.ts";

/** How long this window's own typing is trusted over the listener's draft, which may not have caught up. */
const TYPING_MS = 3000;
/** A long text is too slow to copy at every key, so its draft is stored only after a pause in typing. */
const [LONG_TEXT, PAUSE_MS] = [1024 * 1024, 1000];

/** The text of a pending edit: the file's, or the draft that every window shares. */
export class EditedFile {
  /** The latest text that was not typed here. */
  readonly given = signal<{ text: string } | undefined>(undefined);
  readonly draftKey: string;
  private file?: Editable;
  /** The hash of the file that the text began as. */
  private base: string | null = null;
  private text: EditorText = "";
  private pause?: ReturnType<typeof setTimeout>;
  private typedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly link: ListenerLink,
    private readonly drafts: DraftKeeper,
    private readonly item: PendingItem<"edit">,
  ) {
    this.draftKey = answerDraftKey(item);
  }

  async load(signal: AbortSignal): Promise<void> {
    if (this.file) return;
    const [file, draft] = await Promise.all([this.read(signal), this.drafts.read(this.draftKey)]);
    if (signal.aborted) return;
    this.file = file;
    if (draft) this.give(draft.text, draft.meta || null);
    else this.give(file.content.text, file.hash);
  }

  /** Loads the text that was typed in another window, unless the person is typing here. */
  async followDraft(): Promise<void> {
    const isIdle = (): boolean => this.file !== undefined && performance.now() - this.typedAt > TYPING_MS;
    const draft = isIdle() && (await this.drafts.read(this.draftKey));
    if (draft && isIdle()) this.give(draft.text, draft.meta || null);
  }

  /** Replaces the person's text with the file's current text. Undo brings their text back. */
  async reload(): Promise<void> {
    this.file = await this.read(new AbortController().signal);
    this.give(this.file.content.text, this.file.hash);
    this.type(this.text);
  }

  type(text: EditorText): void {
    this.text = text;
    this.typedAt = performance.now();
    const heading = { key: this.draftKey, title: `Edit of ${this.item.payload.path}`, meta: this.base ?? "" };
    const keep = (): void => this.drafts.keep(heading, text.toString());
    clearTimeout(this.pause);
    if (text.length > LONG_TEXT) this.pause = setTimeout(keep, PAUSE_MS);
    else keep();
  }

  async finish(overwrite: boolean): Promise<void> {
    if (!this.file) throw new Error("the file has not been read yet");
    const params = { id: this.item.id, over: overwrite ? undefined : this.base, draft: this.draftKey };
    const bytes = inPieces(encode({ ...this.file.content, text: this.text.toString() }));
    await Array.fromAsync(this.link.stream("edit.finish", params, new AbortController().signal, bytes));
    // The last keys may still be on their way to the listener.
    clearTimeout(this.pause);
    this.drafts.drop(this.draftKey);
  }

  private give(text: string, base: string | null): void {
    this.text = text;
    this.base = base;
    this.given.value = { text };
  }

  private async read(signal: AbortSignal): Promise<Editable> {
    const [file, ...pieces] = await Array.fromAsync(this.link.stream("edit.read", { id: this.item.id }, signal));
    if (typeof file !== "object") throw new Error("the file could not be read");
    return { ...file, content: { ...file.content, text: pieces.join("") } };
  }
}
