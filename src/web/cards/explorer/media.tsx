import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useHeld } from "../../state/held.ts";
import { isClosure } from "../../state/link.ts";
import { usePage } from "../../state/page.ts";
import { watch } from "./disk.ts";
import { type Fault, faultOf } from "./draft.ts";
import { Unreadable, useReported } from "./faults.tsx";
import { formOf } from "./paths.ts";
import { Pdf, Picture } from "./picture.tsx";
import { type FileProps, Sheet } from "./sheet.tsx";

/** An image or a PDF. The browser fetches it, so its bytes never pass through the page. */
export function MediaFile({ at, path, visible, lead }: FileProps): VNode {
  const { link } = usePage();
  const file = { machine: at.machine, path };
  const [seen, setSeen] = useState<{ version?: string; real?: string; fault?: Fault }>({});
  async function follow(signal: AbortSignal): Promise<void> {
    for await (const version of watch(link, file, signal)) {
      await link.call("files.check", file).then(
        ({ real }) => setSeen({ version, real }),
        (error: unknown) => isClosure(error) || setSeen({ fault: faultOf(error) }),
      );
    }
  }
  const lost = useHeld(at.machine, visible, follow, []);
  const fault = lost ? { message: lost } : seen.fault;
  useReported(at, fault?.message);
  const View = formOf(path) === "pdf" ? Pdf : Picture;
  return (
    <Sheet lead={lead}>
      {fault ? (
        <Unreadable fault={fault} />
      ) : (
        seen.version && <View key={seen.real} file={file} version={seen.version} />
      )}
    </Sheet>
  );
}
