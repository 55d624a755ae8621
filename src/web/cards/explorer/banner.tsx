import type { VNode } from "preact";
import { useToasts } from "../../state/parts.ts";
import { Button } from "../../ui/button.tsx";
import type { FileBuffer } from "./file-buffer.ts";
import { errorTitle } from "./file-error.tsx";

/** Says how the text on screen differs from the file on disk, and offers what to do about that. */
export function Banner({ buffer }: { buffer: FileBuffer }): VNode | null {
  const { attempt } = useToasts();
  const fault = buffer.fault.value;
  const saveAnyway = (label: string): VNode => <Button onClick={() => attempt(buffer.save(true))}>{label}</Button>;
  if (fault) {
    return (
      <div class="banner" role="alert" data-steady title={fault.message}>
        <p>
          {errorTitle(fault)}. {buffer.dirty.value ? "Your edits are still here." : "This is how it last was."}
        </p>
        {buffer.dirty.value && fault.code === "ENOENT" && saveAnyway("Save it again")}
      </div>
    );
  }
  if (buffer.outdated.value) {
    return (
      <div class="banner" role="alert" data-steady>
        <p>This file changed on disk while you edited it.</p>
        <Button onClick={() => buffer.revert()}>Discard my edits</Button>
        {saveAnyway("Overwrite")}
      </div>
    );
  }
  if (buffer.base.value?.decoded?.utf8 !== false) return null;
  return (
    <div class="banner" role="status">
      <p>This file is not UTF-8. Some characters may be wrong, and it cannot be edited here.</p>
    </div>
  );
}
