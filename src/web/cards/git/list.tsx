import type { ReadonlySignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { FileDiff } from "../../diff/file.ts";
import { Counts, FileName, StatusMark } from "../../diff/labels.tsx";

interface Props {
  files: readonly FileDiff[];
  /** The path of the file at the top of the viewport. */
  current: ReadonlySignal<string | undefined>;
  choose(file: FileDiff): void;
}

export function FileList({ files, current, choose }: Props): VNode {
  const list = useRef<HTMLElement>(null);
  const path = current.value ?? files[0]?.path;
  useLayoutEffect(() => list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [path]);
  return (
    <nav ref={list} aria-label="Changed files">
      {files.map((file) => (
        <Entry key={file.path} file={file} chosen={file.path === path} choose={choose} />
      ))}
    </nav>
  );
}

function Entry({ file, chosen, choose }: { file: FileDiff; chosen: boolean } & Pick<Props, "choose">): VNode {
  return useMemo(
    () => (
      <button type="button" class="row" aria-current={chosen ? "page" : undefined} onClick={() => choose(file)}>
        <StatusMark status={file.status} />
        <FileName path={file.path} />
        <Counts added={file.added} removed={file.removed} />
      </button>
    ),
    [file, chosen, choose],
  );
}
