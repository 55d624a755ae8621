import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePlaced } from "../../review/placed.tsx";
import { watch } from "../../state/disk.ts";
import { useErrorReport } from "../../state/error-report.ts";
import { isClosure } from "../../state/link.ts";
import { usePage } from "../../state/page.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import { type FileError, fileErrorOf } from "./file-buffer.ts";
import { useFileComments } from "./file-comments.tsx";
import { Unreadable } from "./file-error.tsx";
import { FileLayout, type FileProps } from "./file-layout.tsx";
import { formatOf } from "./paths.ts";
import { Pdf, Picture } from "./picture.tsx";

/** An image or a PDF. The browser fetches it, so its bytes never pass through the page. */
export function MediaFile({ at, path, visible, lead, review }: FileProps): VNode {
  const { link } = usePage();
  const file = { machine: at.machine, path };
  const [seen, setSeen] = useState<{ version?: string; real?: string; fault?: FileError }>({});
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const version of watch(link, file, signal)) {
      await link.call("files.check", file).then(
        ({ real }) => setSeen({ version, real }),
        (error: unknown) => isClosure(error) || setSeen({ fault: fileErrorOf(error) }),
      );
    }
  }
  const lost = useWhileConnected(at.machine, visible, follow, []);
  const fault = lost ? { message: lost } : seen.fault;
  useErrorReport(at, fault?.message);
  const comments = useFileComments(
    review,
    path,
    usePlaced(review, path, () => "", []),
  );
  const View = formatOf(path) === "pdf" ? Pdf : Picture;
  return (
    <FileLayout lead={lead} tools={comments.button}>
      {comments.list}
      {fault ? (
        <Unreadable fault={fault} />
      ) : (
        seen.version && <View key={seen.real} file={file} version={seen.version} />
      )}
    </FileLayout>
  );
}
