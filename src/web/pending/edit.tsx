import type { VNode } from "preact";
import { EditedPath, editedFileName } from "../edit/edited-path.tsx";
import { useDrafts, useRouter } from "../state/parts.ts";
import { KeyedButton } from "./keyed-button.tsx";
import { answerDraftKey, type PendingProps } from "./props.ts";

/** A pending edit's item, which opens the editor. The Done button is in the editor. */
export function EditItem({ item, answer }: PendingProps<"edit">): VNode {
  const drafts = useDrafts();
  const router = useRouter();
  const begun = drafts.listed.value.some(({ key }) => key === answerDraftKey(item));
  return (
    <article class="notice question edit-item" aria-label={`Edit for ${item.source}`}>
      <header>
        <span class="source">{item.source}</span>
      </header>
      <p>Please edit {editedFileName(item)}</p>
      <EditedPath item={item} />
      <div class="choices">
        <KeyedButton press="1" disabled={false} onClick={() => router.openEdit(item.id)}>
          {begun ? "Continue editing" : "Edit"}
        </KeyedButton>
        <KeyedButton press="2" disabled={false} onClick={() => answer(null)}>
          Cancel
        </KeyedButton>
      </div>
    </article>
  );
}
