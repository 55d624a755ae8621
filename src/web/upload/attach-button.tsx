import type { VNode } from "preact";
import { useUploads } from "../state/parts.ts";
import { IconButton } from "../ui/button.tsx";
import { pickFiles } from "./sources.ts";
import type { UploadTarget } from "./uploads.ts";

export function AttachButton({ place }: { place: UploadTarget }): VNode {
  const uploads = useUploads();
  const pick = (): void => pickFiles((files) => uploads.add(place, files));
  return <IconButton icon="attach" label="Attach files" onClick={pick} />;
}
