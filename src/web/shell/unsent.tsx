import type { VNode } from "preact";
import type { DraftSummary } from "../../store/drafts.ts";
import { answerDraftKey } from "../pending/props.ts";
import { usePage } from "../state/page.ts";

/** The drafts that no box shows now. */
export function useUnsent(): DraftSummary[] {
  const { world, drafts } = usePage();
  const open = world.pending.value.map((item) => answerDraftKey(item));
  const isShown = (key: string): boolean =>
    drafts.inUse.value.includes(key) || open.some((start) => key.startsWith(start));
  return drafts.listed.value.filter(({ key }) => !isShown(key));
}

/** Offers back something that the person typed, and neither sent nor saved. */
export function UnsentDraft({ draft }: { draft: DraftSummary }): VNode {
  const { link, drafts, show, panel, toast, attempt } = usePage();
  const { key, title, preview, machine, path } = draft;

  async function copy(): Promise<void> {
    // As a promise, because Safari lets a page write the clipboard only in the moment of a click.
    const blob = drafts.read(key).then((read) => new Blob([read?.text ?? ""], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    toast("Copied.");
  }

  async function open(file: { machine: string; path: string }): Promise<void> {
    const at = await link.call("drafts.open", file);
    panel.value = undefined;
    show(at, true);
  }

  return (
    <article class="notice unsent" aria-label={title}>
      <div class="words">
        <h2>{title}</h2>
        <p class="detail">{path ?? preview}</p>
      </div>
      {machine && path && (
        <button type="button" class="button" onClick={() => attempt(open({ machine, path }))}>
          Open
        </button>
      )}
      <button type="button" class="button" onClick={() => attempt(copy())}>
        Copy
      </button>
      <button type="button" class="button" onClick={() => confirm(`Discard "${title}"?`) && drafts.drop(key)}>
        Discard
      </button>
    </article>
  );
}
