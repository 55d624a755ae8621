import type { VNode } from "preact";
import type { PaneRef } from "../../session/ref.ts";
import type { DraftSummary } from "../../store/drafts.ts";
import { boxOf } from "../messages/box.ts";
import { answerDraftKey } from "../pending/props.ts";
import { useDrafts, useLink, useRouter, useScreen, useToasts, useWorld } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy-text.ts";

/** Returns the drafts that no text box is showing. A listed agent's draft shows in its row. */
export function useUnsent(): DraftSummary[] {
  const world = useWorld();
  const drafts = useDrafts();
  const open = [...world.pending.value, ...world.missed.value].map((item) => answerDraftKey(item));
  const boxes = new Set([...drafts.inUse.value, ...world.agents.value.map((agent) => boxOf(agent).key)]);
  const isShown = (key: string): boolean => boxes.has(key) || open.some((start) => key.startsWith(start));
  return drafts.listed.value.filter(({ key }) => !isShown(key));
}

/** Offers back something that the person typed, and neither sent nor saved. */
export function UnsentDraft({ draft }: { draft: DraftSummary }): VNode {
  const link = useLink();
  const drafts = useDrafts();
  const screen = useScreen();
  const router = useRouter();
  const { toast, attempt } = useToasts();
  const { key, title, preview, machine, path } = draft;

  async function copy(): Promise<void> {
    await copyText(drafts.read(key).then((read) => read?.text ?? ""));
    toast("Copied.");
  }

  async function open(file: { machine: string; path: string }): Promise<PaneRef> {
    const at = await link.call("drafts.open", file);
    router.closePanel();
    return at;
  }

  return (
    <article class="notice unsent" aria-label={title}>
      <div class="words">
        <h2>{title}</h2>
        <p class="detail">{path ?? preview}</p>
      </div>
      {machine && path && <Button onClick={() => screen.showOpened(open({ machine, path }))}>Open</Button>}
      <Button onClick={() => attempt(copy())}>Copy</Button>
      <Button onClick={() => confirm(`Discard "${title}"?`) && drafts.drop(key)}>Discard</Button>
    </article>
  );
}
