import { effect } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { DraftSummary } from "../../../store/drafts.ts";
import { useDrafts, useToasts, useWorld } from "../../state/parts.ts";
import { Button } from "../../ui/button.tsx";
import type { FileBuffer } from "./file-buffer.ts";

/** Stores the buffer's edits as a draft in the listener, and offers to restore other buffers' drafts of the file. */
export function FileDrafts({ buffer, restored }: { buffer: FileBuffer; restored(): void }): VNode | null {
  const drafts = useDrafts();
  const world = useWorld();
  const { attempt } = useToasts();
  const { machine, path } = buffer.file;
  const own = useOwnDraft(buffer);
  // Dropped drafts are hidden here, because the listener's list lags and may first bring a last change to one of them.
  const [dropped, setDropped] = useState<readonly DraftSummary[]>([]);
  const others = world.drafts.value
    .filter((one) => one.machine === machine && one.path === path && one.key !== own)
    .filter((one) => !dropped.some(({ key, time }) => key === one.key && one.time <= time));
  const [offered] = others;
  if (!offered || buffer.dirty.value || !(buffer.base.value || buffer.fault.value)) return null;

  function drop(summary: DraftSummary): void {
    drafts.drop(summary.key);
    setDropped([...dropped, { ...summary, time: Math.max(summary.time, Date.now()) }]);
  }
  async function restore(summary: DraftSummary): Promise<void> {
    const draft = await drafts.read(summary.key);
    if (!draft || buffer.dirty.value) return;
    buffer.restore(draft.text, draft.meta ?? "");
    drop(summary);
    restored();
  }
  return (
    <div class="banner" role="status" data-steady>
      <p>
        This file has unsaved edits from {new Date(offered.time).toLocaleString()}
        {others.length > 1 && `, and ${others.length - 1} older`}.
      </p>
      <Button key={offered.key} onClick={() => attempt(restore(offered))}>
        Restore
      </Button>
      <Button onClick={() => confirm("Discard those unsaved edits?") && drop(offered)}>Discard</Button>
    </div>
  );
}

/** Each buffer has a key of its own, so that two on one file never write over each other. */
function useOwnDraft(buffer: FileBuffer): string {
  const drafts = useDrafts();
  const world = useWorld();
  const { machine, path } = buffer.file;
  const key = useMemo(() => `file ${machine} ${path} ${crypto.randomUUID()}`, []);
  const kept = useRef(false);

  function keep(): void {
    const [edits, meta] = [buffer.edits.value, buffer.base.value?.hash];
    const title = `Unsaved edits to ${path.split("/").at(-1)}`;
    if (edits) drafts.keep({ key, title, machine, path, meta }, edits.toString());
    else if (kept.current) drafts.drop(key);
    kept.current = edits !== undefined;
  }
  // The effect stores each edit at once, because the card may be gone by the next render.
  useLayoutEffect(() => effect(keep), []);
  // Another card may restore or discard the draft while the edits are still being made here.
  const listed = world.drafts.value.some((draft) => draft.key === key);
  useLayoutEffect(() => void (listed || keep()), [listed]);

  useLayoutEffect(() => {
    drafts.inUse.value = [...drafts.inUse.peek(), key];
    return () => {
      drafts.inUse.value = drafts.inUse.peek().filter((other) => other !== key);
    };
  }, []);
  return key;
}
