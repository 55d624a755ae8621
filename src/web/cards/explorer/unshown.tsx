import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { OnDisk } from "../../../server/api/files.ts";
import { sizeInWords } from "../../../text/size.ts";
import { watch } from "../../state/disk.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { Button } from "../../ui/button.tsx";
import { EmptyState } from "../../ui/empty-state.tsx";
import { FullOnly } from "../../ui/full-only.tsx";
import { useDownload } from "./download.tsx";

export const BINARY = "This is a binary file";

/** Stands in for a file that the card cannot show, with the file's size and a Download button. */
export function Unshown({ file, title }: { file: OnDisk; title: string }): VNode {
  const link = useLink();
  const [size, setSize] = useState<number>();
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const _ of watch(link, file, signal))
      setSize((await link.call("files.check", file).catch(() => undefined))?.size);
  }
  useWhileConnected(file.machine, true, follow, [file.path]);
  return (
    <EmptyState title={title}>
      <p>{size === undefined ? "\u00a0" : sizeInWords(size)}</p>
      <FullOnly>
        <Button primary onClick={useDownload(file)}>
          Download
        </Button>
      </FullOnly>
    </EmptyState>
  );
}
