import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { usePage } from "../state/page.ts";
import { useModule } from "../ui/use-module.ts";

/** The editor that the person has opened. It stays when its item ends, so that it never vanishes under their keys. */
export function OpenEdit({ id }: { id: string }): VNode | undefined {
  const { world } = usePage();
  const last = useRef<PendingItem<"edit">>(undefined);
  const open = world.pending.value.find((item) => item.id === id);
  if (open?.kind === "edit") last.current = open;
  const module = useModule(last.current !== undefined, () => import("./sheet.tsx"));
  return module && last.current && <module.EditSheet item={last.current} ended={!open} />;
}
