import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePlaced } from "../../review/placed.tsx";
import { watch } from "../../state/disk.ts";
import { useErrorReport } from "../../state/error-report.ts";
import { isClosure } from "../../state/link.ts";
import { useLink } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { type FileError, fileErrorOf } from "./file-buffer.ts";
import { useFileComments } from "./file-comments.tsx";
import { Unreadable } from "./file-error.tsx";
import { FileLayout, type FileProps } from "./file-layout.tsx";
import { type FileFormat, fileFormat } from "./paths.ts";
import { type MediaProps, Pdf, Picture } from "./picture.tsx";
import { Player } from "./player.tsx";
import { BINARY, Unshown } from "./unshown.tsx";

/** A `limited` view loads the whole file, so the limit on a file's size applies to it. */
const VIEWS: Partial<Record<FileFormat, { View(props: MediaProps): VNode | null; limited?: boolean }>> = {
  image: { View: Picture, limited: true },
  pdf: { View: Pdf, limited: true },
  video: { View: Player },
  audio: { View: Player },
  archive: { View: ({ file }) => <Unshown file={file} title={BINARY} /> },
};

export function isMedia(path: string): boolean {
  return fileFormat(path) in VIEWS;
}

/** Shows a file that is not text. The browser fetches the file, so its bytes never pass through the page. */
export function MediaFile({ at, path, visible, lead, review, go }: FileProps): VNode {
  const link = useLink();
  const file = { machine: at.machine, path };
  const { View = Picture, limited } = VIEWS[fileFormat(path)] ?? {};
  const [seen, setSeen] = useState<{ version?: string; real?: string; fault?: FileError }>({});
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const version of watch(link, file, signal)) {
      await link.call("files.check", { ...file, limited }).then(
        ({ real }) => setSeen({ version, real }),
        (error: unknown) => isClosure(error) || setSeen({ fault: fileErrorOf(error) }),
      );
    }
  }
  const lost = useWhileConnected(at.machine, visible, follow, []);
  const fault = lost ? { message: lost } : seen.fault;
  useErrorReport(at, fault?.message);
  const comments = useFileComments(
    { review, path, go },
    usePlaced(review, path, () => "", []),
  );
  return (
    <FileLayout lead={lead} tools={comments.button}>
      {comments.list}
      {fault ? (
        <Unreadable file={file} fault={fault} />
      ) : (
        seen.version && <View key={seen.real} file={file} version={seen.version} />
      )}
    </FileLayout>
  );
}
