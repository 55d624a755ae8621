import type { Env, Paths } from "../paths.ts";
import { publishAgent } from "./agent.ts";
import type { Config } from "./config.ts";
import { AREA } from "./describe.ts";
import { EventRing } from "./events.ts";
import { Pane, type PaneRecipe } from "./pane.ts";
import { notFound } from "./refusal.ts";
import { arrange } from "./tree.ts";
import { type Tab, Workspace } from "./workspace.ts";

type Id = string | null | undefined;

/** All that one server holds. Looking something up without an id gives the one in focus. */
export class Session {
  readonly events = new EventRing();
  readonly stopRequested = Promise.withResolvers<void>();
  readonly shell: string;
  readonly paneEnv: Env;
  workspaces: Workspace[] = [];
  focusedWorkspace: Workspace | undefined;
  issuedWorkspaces = 0;
  agentChanges = 0;
  toastShownAt = Number.NEGATIVE_INFINITY;
  announcedFocus: Pane | undefined;
  private issuedTerminals = 0;
  private readonly closing = new Set<Promise<unknown>>();

  constructor(
    paths: Paths,
    readonly env: Env,
    readonly config: Config,
  ) {
    this.shell = config.shell || env.SHELL || "/bin/sh";
    this.paneEnv = {
      ...Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("STAND_IN_HERDR_"))),
      TERM: "xterm-256color",
      COLORTERM: "truecolor",
      HERDR_ENV: "1",
      HERDR_BIN_PATH: env.STAND_IN_HERDR_BIN,
      HERDR_SOCKET_PATH: paths.socket,
      HERDR_SESSION: paths.session,
    };
  }

  get tabs() {
    return this.workspaces.flatMap((workspace) => workspace.tabs);
  }

  get panes() {
    return this.tabs.flatMap((tab) => tab.panes);
  }

  get focusedTab() {
    return this.focusedWorkspace?.activeTab;
  }

  workspace(id: Id): Workspace {
    const found = id == null ? this.focusedWorkspace : this.workspaces.find((workspace) => workspace.id === id);
    return found ?? notFound("workspace", id);
  }

  tab(id: string): Tab {
    return this.tabs.find((tab) => tab.id === id) ?? notFound("tab", id);
  }

  findPane(id: Id): Pane | undefined {
    if (id == null) return this.focusedTab?.focused;
    return this.panes.find((pane) => pane.id === id || pane.aliases.includes(id));
  }

  pane(id: Id): Pane {
    return this.findPane(id) ?? notFound("pane", id);
  }

  nextTerminalId() {
    return `term_${(Date.now() * 1000).toString(16)}${(++this.issuedTerminals).toString(16)}`;
  }

  addWorkspace(label: Id, counter = ++this.issuedWorkspaces): Workspace {
    const workspace = new Workspace(this, counter, label ?? undefined);
    this.workspaces.push(workspace);
    return workspace;
  }

  /** A pane for the caller to place. Its size is that of the first pane in view, whatever room it gets. */
  newPane(workspace: Workspace, tabId: string, recipe: PaneRecipe): Pane {
    const inView = this.focusedTab;
    const rect = !inView || inView.zoomed ? AREA : (arrange(inView.root, AREA).panes[0]?.rect ?? AREA);
    const size = { cols: Math.max(4, inView ? rect.width : rect.width - 1), rows: Math.max(2, rect.height) };
    return new Pane(this, { id: workspace.nextPaneId(), workspace, tabId, size }, recipe);
  }

  focusTab(tab: Tab) {
    this.focusedWorkspace = tab.workspace;
    tab.workspace.activeTab = tab;
    for (const pane of tab.panes) if (pane.agent.status === "done") publishAgent(this, pane);
  }

  focusPane(pane: Pane) {
    pane.tab.focus(pane);
    this.focusTab(pane.tab);
  }

  /** Takes a pane out of its tab, and an emptied tab with it. Returns whether the tab is still there. */
  closePane(pane: Pane): boolean {
    const kept = pane.tab.remove(pane);
    this.discard([pane]);
    this.dropIfEmpty(pane.tab.workspace);
    return kept;
  }

  closeTab(tab: Tab) {
    tab.workspace.removeTab(tab);
    this.discard(tab.panes);
    this.dropIfEmpty(tab.workspace);
  }

  dropIfEmpty(workspace: Workspace) {
    if (workspace.tabs.length > 0) return;
    const at = this.workspaces.indexOf(workspace);
    this.workspaces.splice(at, 1);
    workspace.tokens.forget();
    if (this.focusedWorkspace === workspace) this.focusedWorkspace = this.workspaces[at] ?? this.workspaces.at(-1);
  }

  /** Ends the panes' processes. Resolves when those of every pane discarded so far are gone. */
  discard(panes: Pane[]) {
    for (const pane of panes) {
      pane.tokens.forget();
      const ended = pane.terminal.close();
      this.closing.add(ended);
      ended.then(() => this.closing.delete(ended));
    }
    return Promise.all(this.closing);
  }

  /** Announces a move of the focus, whichever change caused it. */
  settle() {
    const pane = this.focusedTab?.focused;
    if (pane === this.announcedFocus) return;
    this.announcedFocus = pane;
    if (!pane) return;
    const workspace_id = pane.tab.workspace.id;
    this.events.emit("workspace_focused", { workspace_id });
    this.events.emit("tab_focused", { tab_id: pane.tab.id, workspace_id });
    this.events.emit("pane_focused", { pane_id: pane.id, workspace_id });
  }
}
