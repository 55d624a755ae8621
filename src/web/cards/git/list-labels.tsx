import type { VNode } from "preact";
import { counted } from "../../../text/count.ts";
import type { FileDiff } from "../../diff/file.ts";
import { Counts, StatusMark } from "../../diff/labels.tsx";
import { Icon } from "../../ui/icon.tsx";
import { CommentCount } from "./comment-count.tsx";
import type { FolderRow } from "./file-tree.ts";
import type { FileState } from "./folds.ts";

function Name({ name }: { name: string }): VNode {
  return (
    <span class="name">
      <bdi>{name}</bdi>{" "}
    </span>
  );
}

export function FileLabel({ name, file, state }: { name: string; file: FileDiff; state: FileState }): VNode {
  return (
    <>
      {state.viewed ? (
        <span class="mark viewed" role="img" aria-label="viewed" title="viewed">
          <Icon name="check" />
        </span>
      ) : (
        <StatusMark status={file.status} />
      )}
      <Name name={name} />
      <CommentCount count={state.comments} />
      <Counts added={file.added} removed={file.removed} />
    </>
  );
}

export function FolderLabel({ row: { name, open, count } }: { row: FolderRow }): VNode {
  return (
    <>
      <Icon name="chevron" />
      <Name name={name} />
      {!open && <span class="folder">{counted(count, "file")}</span>}
    </>
  );
}
