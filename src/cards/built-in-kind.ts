import type { Forwards } from "../forward/forwards.ts";
import type { WindowOrigin } from "../forward/window-origin.ts";
import type { Machine } from "../machine/machine.ts";
import { VERSION } from "../protocol/release.ts";
import type { GroupApi, MethodGroup } from "../rpc/contract.ts";
import type { PaneRef } from "../session/ref.ts";
import type { Store } from "../store/store.ts";
import type { CardKind, PathContext } from "./kind.ts";

/** What a kind's window API is given. */
export interface KindApiContext {
  store: Store;
  forwards: Forwards;
  /** The origin from which the page was loaded. */
  origin: WindowOrigin;
  machineAt(at: PaneRef): Machine;
  /** Throws unless the pane shows a card of this kind. Any process can write a label, so `arg` is untrusted. */
  cardAt(at: PaneRef): { arg: string; from: PathContext };
}

export interface BuiltInKind<Id extends string, Methods extends MethodGroup> extends CardKind {
  id: Id;
  /** What the page can ask about such a card, as `<id>.<method>`. */
  methods: Methods;
  serve(context: KindApiContext): GroupApi<Methods>;
}

export function defineKind<Id extends string, Methods extends MethodGroup>(
  kind: Omit<BuiltInKind<Id, Methods>, "version" | "chooser" | "source" | "log">,
): BuiltInKind<Id, Methods> {
  return { ...kind, version: VERSION, chooser: null, source: "app", log: null };
}
