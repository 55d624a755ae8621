import type { VNode } from "preact";
import type { OnDisk } from "../../../server/api/files.ts";
import { isClosure } from "../../state/link.ts";
import { useLink, useToasts } from "../../state/parts.ts";
import { IconButton } from "../../ui/button.tsx";
import { FullOnly } from "../../ui/full-only.tsx";

/** Has the browser save a file, or a folder's archive. The bytes never pass through the page. */
export function useDownload(file: OnDisk): () => void {
  const link = useLink();
  const { attempt } = useToasts();
  async function download(): Promise<void> {
    let begun = false;
    try {
      // The stream is not tied to the card, so that a failure is still reported after the card has closed.
      for await (const { address, name } of link.stream("downloads.offer", file, new AbortController().signal)) {
        Object.assign(document.createElement("a"), { href: address, download: name }).click();
        begun = true;
      }
    } catch (error) {
      if (!begun || !isClosure(error)) throw error;
    }
  }
  return () => attempt(download());
}

/** A folder's path ends in a slash. */
export function downloadLabel(path: string): string {
  const name = path.split("/").findLast(Boolean) ?? "/";
  return path.endsWith("/") ? `Download ${name} as an archive` : `Download ${name}`;
}

export function DownloadIcon(file: OnDisk): VNode {
  return (
    <FullOnly>
      <IconButton icon="download" label={downloadLabel(file.path)} onClick={useDownload(file)} />
    </FullOnly>
  );
}
