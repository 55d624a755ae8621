import { batch, computed, signal } from "@preact/signals";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { patched } from "../../rpc/patch.ts";
import type { PaneView, SpaceView, TabView } from "../../server/api/space-view.ts";
import type { MachineView, World } from "../../server/api/world.ts";
import type { Update } from "../../server/api/world-updates.ts";
import type { PaneRef, SessionRef } from "../../session/ref.ts";
import { placeBeside } from "./beside.ts";

/** A tab, with the machine, session and space that hold it. */
export interface PlacedTab {
  key: string;
  machine: MachineView;
  session: SessionRef;
  space: SpaceView;
  tab: TabView;
}

export interface PlacedPane {
  key: string;
  at: PaneRef;
  pane: PaneView;
  placedTab: PlacedTab;
}

export function tabKey({ machine, session }: SessionRef, tab = ""): string {
  return JSON.stringify([machine, session, tab]);
}

export function sessionKey(session: SessionRef): string {
  return tabKey(session);
}

export function paneKey({ machine, session, pane }: PaneRef): string {
  return JSON.stringify([machine, session, pane]);
}

/** A caller on the desk has no pane, and neither has the listener's own message about a machine. */
export function isPane({ pane }: PaneRef): boolean {
  return pane !== "desk" && pane !== "";
}

/** The listener's state, as last sent. */
export class WorldState {
  readonly build = signal<string | undefined>(undefined);
  readonly scope = signal<World["scope"]>("full");
  readonly isFull = computed(() => this.scope.value === "full");
  readonly machines = signal<World["machines"]>([]);
  readonly gaps = signal<World["gaps"]>([]);
  readonly ports = signal<World["ports"]>([]);
  readonly elsewhere = signal(false);
  readonly otherListeners = signal<World["otherListeners"]>([]);
  readonly pushTroubles = signal<World["pushTroubles"]>([]);
  readonly floats = signal<World["floats"]>([]);
  readonly notices = signal<World["notices"]>([]);
  readonly pending = signal<World["pending"]>([]);
  readonly kept = signal<World["kept"]>([]);
  readonly agents = signal<World["agents"]>([]);
  readonly changes = signal<World["changes"]>({});
  readonly missed = signal<World["missed"]>([]);
  readonly strays = signal<World["strays"]>([]);
  readonly quickReplies = signal<World["quickReplies"]>([]);
  readonly drafts = signal<World["drafts"]>([]);
  readonly inbox = signal<World["inbox"]>([]);
  private readonly sessions = signal(new Map<string, SpaceView[]>());
  private sent?: World;

  readonly ready = computed(() => this.machines.value.length > 0);

  private readonly allTabs = computed((): PlacedTab[] =>
    this.machines.value.flatMap((machine) =>
      machine.sessions.flatMap((name) => {
        const session = { machine: machine.id, session: name };
        return (this.sessions.value.get(sessionKey(session)) ?? []).flatMap((space) =>
          space.tabs.map((tab) => ({ key: tabKey(session, tab.id), machine, session, space, tab })),
        );
      }),
    ),
  );

  readonly panes = computed((): ReadonlyMap<string, PlacedPane> => {
    const all = this.allTabs.value.flatMap((placedTab) =>
      placedTab.tab.panes.map((pane) => {
        const at = { ...placedTab.session, pane: pane.id };
        return { key: paneKey(at), at, pane, placedTab };
      }),
    );
    return new Map(placeBeside(all, paneKey).map((placed) => [placed.key, placed]));
  });

  /** The tabs that are neither drawn beside a pane nor kept for an agent's screen, in the sidebar's order. */
  readonly placedTabs = computed((): PlacedTab[] => this.allTabs.value.filter(({ tab }) => this.standsAlone(tab)));

  readonly unread = computed(() => this.inbox.value.filter(({ read }) => !read).length);

  /** The item whose text box has the focus. */
  readonly typingIn = signal<PendingItem | undefined>(undefined);
  /** An item that ends while the person types in it stays until they leave, or their next keys would go elsewhere. */
  readonly pendingShown = computed((): PendingItem[] => {
    const [items, typingIn] = [this.pending.value, this.typingIn.value];
    if (!typingIn || items.some(({ id }) => id === typingIn.id)) return items;
    return items.toSpliced(items.filter(({ time }) => time < typingIn.time).length, 0, typingIn);
  });

  spacesOf(session: SessionRef): SpaceView[] {
    return (this.sessions.value.get(sessionKey(session)) ?? []).flatMap((space) => {
      const tabs = space.tabs.filter((tab) => this.standsAlone(tab));
      return tabs.length > 0 ? { ...space, tabs } : [];
    });
  }

  private standsAlone({ beside, panes }: TabView): boolean {
    if (panes.length > 0 && panes.every(({ unlisted }) => unlisted)) return false;
    return !beside || !this.panes.value.has(paneKey(beside));
  }

  machine(id: string): MachineView | undefined {
    return this.machines.value.find((machine) => machine.id === id);
  }

  /** Clears what agents have sent, once this page is no longer allowed to see it. */
  forgetMessages(): void {
    this.show({
      notices: [],
      pending: [],
      kept: [],
      inbox: [],
      drafts: [],
      agents: [],
      missed: [],
      strays: [],
      otherListeners: [],
    });
  }

  apply(update: Update): void {
    if ("world" in update) {
      this.sent = patched(this.sent, update.world);
      this.show(this.sent);
    } else {
      const [key, sessions] = [sessionKey(update.session), this.sessions.value];
      this.sessions.value = new Map(sessions).set(key, patched(sessions.get(key), update.spaces));
    }
  }

  private show(parts: Partial<World>): void {
    batch(() => {
      for (const part of Object.keys(parts) as (keyof World)[]) Object.assign(this[part], { value: parts[part] });
    });
  }
}
