import type { VNode } from "preact";
import { usePage } from "../state/page.ts";
import { IconButton } from "../ui/icon.tsx";
import { pickFiles } from "./sources.ts";
import type { Place } from "./uploads.ts";

export function AttachButton({ place }: { place: Place }): VNode {
  const { uploads } = usePage();
  const pick = (): void => pickFiles((files) => uploads.add(place, files));
  return <IconButton icon="attach" label="Attach files" onClick={pick} />;
}
