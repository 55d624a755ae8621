import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { useDrafts, useLink, useRouter, useWorld } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { isComposing, isShortcut } from "../ui/keys.ts";
import { EditedFile } from "./edited-file.ts";
import { EditedPath, editedFileName } from "./edited-path.tsx";
import { TextEditor } from "./text-editor.tsx";
import "./sheet.css";

/** The editor of a pending edit, in a dialog over the window. Closing the dialog does not answer the item. */
export function EditSheet({ item, ended }: { item: PendingItem<"edit">; ended: boolean }): VNode {
  const link = useLink();
  const world = useWorld();
  const drafts = useDrafts();
  const router = useRouter();
  const dialog = useRef<HTMLDialogElement>(null);
  const file = useMemo(() => new EditedFile(link, drafts, item), []);
  const [fault, setFault] = useState<unknown>();
  const [busy, setBusy] = useState(false);
  const given = file.given.value;
  const keptAt = world.drafts.value.find(({ key }) => key === file.draftKey)?.time;
  const reachable = world.machines.value.find(({ id }) => id === item.machineId)?.state === "connected";
  const changed = !ended && codeOf(fault) === "changed";
  const ready = given !== undefined && !ended && !busy;

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // The dialog holds the focus until the editor takes it, so that a key cannot press a button.
    element?.focus();
    return () => element?.close();
  }, []);
  useEffect(
    () => link.whileOpen((signal) => file.load(signal).then(() => setFault(undefined), setFault)),
    [link, reachable],
  );
  // This also runs once the file has loaded, because the draft can change during the load.
  useEffect(() => void file.followDraft().catch(() => {}), [keptAt, given === undefined]);

  const close = (): void => router.closeEdit(item.id);

  function attempt(action: Promise<unknown>): void {
    setBusy(true);
    setFault(undefined);
    action.catch(setFault).finally(() => setBusy(false));
  }
  const finish = (overwrite: boolean): void => attempt(file.finish(overwrite).then(close));
  const cancel = (): void => attempt(link.call("pending.answer", { id: item.id, answer: null }).then(close));

  function press(event: KeyboardEvent): void {
    const done = event.key === "Enter" && (event.ctrlKey || event.metaKey) && !isComposing(event);
    // People press Ctrl+S out of habit, so it must neither end the edit nor open the browser's Save dialog.
    if (!done && !isShortcut(event, "s")) return;
    event.preventDefault();
    event.stopPropagation();
    if (done && ready && !event.repeat) finish(false);
  }

  function trouble(): string | undefined {
    if (ended && !busy)
      return `Nothing waits for this edit any more.${keptAt ? " Your text is kept in the inbox." : ""}`;
    if (changed) return "The file has changed on disk since you began, so nothing was saved.";
    if (link.state.value !== "open")
      return "The listener is not connected. Your text is kept, and you can go on typing.";
    return fault === undefined ? undefined : `That did not work: ${messageOf(fault)}`;
  }

  return (
    <dialog
      class="edit-sheet"
      aria-label={`Edit ${editedFileName(item)}`}
      ref={dialog}
      tabIndex={-1}
      onClose={close}
      onKeyDownCapture={press}
    >
      <header>
        <h2>{editedFileName(item)}</h2>
        <span class="source">{item.source}</span>
        <IconButton icon="close" label={ended ? "Close" : "Close, and finish later"} onClick={close} />
        <EditedPath item={item} />
      </header>
      {given ? (
        <TextEditor {...item.payload} given={given} readOnly={busy} typed={(text) => file.type(text)} />
      ) : (
        <div class="editor" />
      )}
      {trouble() && (
        <div class="review-bar">
          <p role="alert">{trouble()}</p>
          {changed && (
            <>
              <Button onClick={() => attempt(file.reload())}>Load the file</Button>
              <Button onClick={() => finish(true)}>Overwrite it</Button>
            </>
          )}
        </div>
      )}
      <footer class="review-bar">
        <p class="key-help">Ctrl+Enter or ⌘Enter is Done. Escape keeps your text for later.</p>
        <Button disabled={ended || busy} onClick={cancel}>
          Cancel
        </Button>
        <Button primary disabled={!ready} onClick={() => finish(false)}>
          Done
        </Button>
      </footer>
    </dialog>
  );
}
