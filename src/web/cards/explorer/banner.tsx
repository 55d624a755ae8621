import type { VNode } from "preact";
import { usePage } from "../../state/page.ts";
import type { FileBuffer } from "./file-buffer.ts";
import { errorTitle } from "./file-error.tsx";

/** Says how what is shown differs from what is on disk, and offers the ways on. */
export function Banner({ draft }: { draft: FileBuffer }): VNode | null {
  const { attempt } = usePage();
  const fault = draft.fault.value;
  const saveAnyway = (label: string): VNode => (
    <button type="button" class="button" onClick={() => attempt(draft.save(true))}>
      {label}
    </button>
  );
  if (fault) {
    return (
      <div class="banner" role="alert" title={fault.message}>
        <p>
          {errorTitle(fault)}. {draft.dirty.value ? "Your edits are still here." : "This is how it last was."}
        </p>
        {draft.dirty.value && fault.code === "ENOENT" && saveAnyway("Save it again")}
      </div>
    );
  }
  if (draft.outdated.value) {
    return (
      <div class="banner" role="alert">
        <p>This file changed on disk while you edited it.</p>
        <button type="button" class="button" onClick={() => draft.revert()}>
          Discard my edits
        </button>
        {saveAnyway("Overwrite")}
      </div>
    );
  }
  if (draft.base.value?.decoded?.utf8 !== false) return null;
  return (
    <div class="banner" role="status">
      <p>This file is not UTF-8. Some characters may be wrong, and it cannot be edited here.</p>
    </div>
  );
}
