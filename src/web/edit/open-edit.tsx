import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { useRouter, useWorld } from "../state/parts.ts";
import { useModule } from "../ui/use-module.ts";

/** The editor that the person has opened. It stays when its item ends, so that it never vanishes while they type. */
export function OpenEdit({ id }: { id: string }): VNode | undefined {
  const world = useWorld();
  const router = useRouter();
  const last = useRef<PendingItem<"edit">>(undefined);
  const open = world.pending.value.find((item) => item.id === id);
  if (open?.kind === "edit") last.current = open;
  // An address can name an edit that ended before this page was loaded.
  useEffect(() => void (last.current || router.closeEdit(id)), []);
  const module = useModule(last.current !== undefined, () => import("./sheet.tsx"));
  return module && last.current && <module.EditSheet item={last.current} ended={!open} />;
}
