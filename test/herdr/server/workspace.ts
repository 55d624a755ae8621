import { workspaceInfo } from "./describe.ts";
import type { Pane } from "./pane.ts";
import type { Session } from "./session.ts";
import { Tokens } from "./tokens.ts";
import { clampRatio, type Direction, leaves, mapTree, type Tree, without } from "./tree.ts";

const ALPHABET = "123456789ABCDEFGHJKMNPQRSTVWXYZ0";

/** Counts without a zero digit, as spreadsheet columns do: 9, A … Z, 0, 11. */
export function counterText(number: number): string {
  if (number === 0) return "";
  return counterText(Math.floor((number - 1) / ALPHABET.length)) + ALPHABET[(number - 1) % ALPHABET.length];
}

export class Workspace {
  readonly id: string;
  readonly tokens: Tokens;
  tabs: Tab[] = [];
  activeTab!: Tab;
  issued = { tabs: 0, panes: 0 };

  constructor(
    session: Session,
    readonly counter: number,
    public label: string | undefined,
  ) {
    this.id = `w${counterText(counter)}`;
    this.tokens = new Tokens(() => {
      session.events.emit("workspace_metadata_updated", { workspace: workspaceInfo(session, this) });
    });
  }

  get panes() {
    return this.tabs.flatMap((tab) => tab.panes);
  }

  nextPaneId() {
    return `${this.id}:p${counterText(++this.issued.panes)}`;
  }

  tabId(number: number) {
    return `${this.id}:t${counterText(number)}`;
  }

  addTab(number: number, root: Tree<Pane>, label: string | null | undefined): Tab {
    const tab = new Tab(this, number, root, label ?? undefined);
    if (this.tabs.push(tab) === 1) this.activeTab = tab;
    return tab;
  }

  removeTab(tab: Tab) {
    const at = this.tabs.indexOf(tab);
    this.tabs.splice(at, 1);
    if (this.activeTab === tab) this.activeTab = this.tabs[Math.max(0, at - 1)] ?? tab;
  }
}

export class Tab {
  readonly id: string;
  zoomed = false;
  focused: Pane;
  private focusedBefore: Pane | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly number: number,
    public root: Tree<Pane>,
    public label: string | undefined,
  ) {
    this.id = workspace.tabId(number);
    this.focused = this.panes[0] as Pane;
    for (const pane of this.panes) pane.tab = this;
  }

  get panes() {
    return leaves(this.root);
  }

  focus(pane: Pane) {
    if (pane !== this.focused) [this.focusedBefore, this.focused] = [this.focused, pane];
  }

  split(target: Pane, pane: Pane, direction: Direction, ratio: number | null | undefined) {
    const split = { type: "split", direction, ratio: clampRatio(ratio), first: target, second: pane } as const;
    this.root = mapTree<Pane, Pane>(this.root, (leaf) => (leaf === target ? split : leaf));
    this.zoomed = false;
    pane.tab = this;
  }

  /** Takes the pane out, and the tab with its last pane. Returns whether the tab is still there. */
  remove(pane: Pane): boolean {
    const at = this.panes.indexOf(pane);
    const rest = without(this.root, pane);
    if (!rest) {
      this.workspace.removeTab(this);
      return false;
    }
    this.root = rest;
    this.zoomed = false;
    const { panes } = this;
    if (this.focused === pane) {
      this.focused = panes.find((other) => other === this.focusedBefore) ?? panes[at] ?? (panes.at(-1) as Pane);
      this.focusedBefore = undefined;
    }
    return true;
  }
}
