import { computed, effect, signal, untracked } from "@preact/signals";
import { BRANCH, parseGitArg } from "../../text/git-arg.ts";
import type { BrowserState } from "./browser-state.ts";
import { ChangesCard } from "./changes-card.ts";
import type { HomeState } from "./home.ts";
import type { ListenerLink } from "./link.ts";
import type { Router } from "./router.ts";
import { hasHooks, isNamed, type Row, rowIdentity } from "./rows.ts";
import type { PlacedPane, WorldState } from "./world.ts";

/** The agent whose screen is open, and which of its tabs is shown. */
export class AgentScreen {
  /** The route, if it leads to an agent. A device that can only answer has no such screen. */
  readonly at = computed(() => {
    const at = this.router.at.value;
    return at?.name === "agent" && this.world.isFull.value ? at : undefined;
  });

  readonly row = computed((): Row | undefined => {
    const at = this.at.value;
    return at && this.home.rows.value.find((row) => row.agent && isNamed(row, at.agent));
  });

  /** The pane in which the agent runs, or ran until it quit. */
  readonly own = computed(() => this.world.panes.value.get(terminalOf(this.row.value)?.key ?? ""));

  /** The agent's cards. The one in view stays when the agent quits. */
  readonly cards = computed((): PlacedPane[] => {
    const [row, view] = [this.row.value, this.at.value?.view];
    const isShown = ({ at, pane }: PlacedPane): boolean =>
      at.machine === row?.machine && view !== undefined && pane.iid === view;
    return row ? [...this.world.panes.value.values()].filter((placed) => isCardOf(placed, row) || isShown(placed)) : [];
  });

  readonly changes: ChangesCard;
  /** Whether the end of the conversation is on the screen. */
  readonly showsEnd = signal(false);

  /** Whether an agent with no conversation yet has a setup command or a first dialog, which only its terminal shows. */
  private readonly isOpening = computed((): boolean => {
    const { agent, items } = this.row.value ?? {};
    if (!agent || agent.title || items?.length || !this.own.value?.pane.chat) return false;
    return agent.state === "needs_you" || (agent.state === "starting" && agent.text !== "");
  });

  /** The pane that the chosen tab shows. The conversation is no pane. */
  readonly placed = computed((): PlacedPane | undefined => {
    const view = this.at.value?.view;
    if (view === "changes") return this.changes.placed.value;
    if (view === "terminal" || (view === undefined && this.isOpening.value)) return this.own.value;
    return this.cards.value.find(({ pane }) => pane.iid === view);
  });

  /** The conversation also stands in for a terminal or a card that has closed, but not for one that is out of reach. */
  readonly showsConversation = computed((): boolean => {
    const [row, view] = [this.row.value, this.at.value?.view];
    if (!row || view === "changes" || this.placed.value) return false;
    return view === undefined || this.world.machine(row.machine)?.state === "connected";
  });

  constructor(
    private readonly world: WorldState,
    private readonly router: Router,
    private readonly home: HomeState,
    link: ListenerLink,
    { writing }: BrowserState,
  ) {
    const wantsChanges = computed(() => (this.at.value?.view === "changes" ? this.row.value : undefined));
    this.changes = new ChangesCard(world, link, wantsChanges, writing);
    this.followChatView(link);
    // A link names a conversation, and the screen goes on with the next one in the same terminal.
    effect(() => {
      const [at, row] = [this.at.value, this.row.value];
      if (at && row && !row.gone) router.correct({ ...at, agent: rowIdentity(row) });
    });
  }

  /** Goes to an agent's conversation, or to its terminal if that is all that ovvi knows it by. */
  open(row: Row): void {
    const { pane } = terminalOf(row) ?? {};
    const isBare = pane && (pane.chat ? pane.chat.view === "tui" : !hasHooks(row));
    this.choose(row, isBare ? "terminal" : undefined);
  }

  choose(row: Row, view: string | undefined): void {
    if (row.agent && this.world.isFull.value) this.router.go({ name: "agent", agent: rowIdentity(row), view });
    else this.home.show(row.key);
  }

  /** Goes to the screen of the agent that has this pane or card, and returns whether one has. */
  openAt(placed: PlacedPane, agentId?: string): boolean {
    if (!this.world.isFull.value) return false;
    const likely = [this.home.rowOf(agentId) ?? [], this.row.value ?? [], this.home.rows.value].flat();
    const row = likely.find((row) => terminalOf(row) === placed || isCardOf(placed, row));
    if (row && placed.pane.iid) this.choose(row, placed.pane.iid);
    else if (row) this.open(row);
    return row !== undefined;
  }

  /** `ovvi view` sets, and `ovvi card` reports, one view of an agent for all windows, so the two tabs are that view. */
  private followChatView(link: ListenerLink): void {
    const chosen = computed(() => {
      const view = this.at.value?.view;
      return view === undefined ? "chat" : view === "terminal" ? "tui" : undefined;
    });
    const stored = computed(() => this.own.value?.pane.chat?.view);
    const paneKey = computed(() => this.own.value?.key);
    let before: unknown[] = [];
    effect(() => {
      const now = [paneKey.value, chosen.value, stored.value] as const;
      const [key, view, wanted] = now;
      const isTheirs = before[0] === key && before[1] === view && before[2] !== undefined;
      before = [...now];
      untracked(() => {
        const [at, own] = [this.at.value, this.own.value];
        if (!at || !own || !view || !wanted || view === wanted) return;
        if (isTheirs) this.router.correct({ ...at, view: wanted === "tui" ? "terminal" : undefined });
        else link.call("chat.view", { at: own.at, view }).catch(() => {});
      });
    });
  }
}

/** A sandbox can claim any pane, so only an agent that ovvi has seen in its pane has a terminal. */
export function terminalOf(row: Row | undefined): PlacedPane | undefined {
  return row?.agent?.paneId ? row.placed : undefined;
}

/** Whether the card shows the agent's whole branch, so that the tab Changes stands for it. */
export function isChanges({ pane }: PlacedPane, { agent }: Row): boolean {
  const arg = pane.kind === "git" ? parseGitArg(pane.arg) : undefined;
  const isOwnBranch = arg?.change === BRANCH && `${agent?.folder}/`.startsWith(arg.root);
  return pane.unlisted ?? (isOwnBranch && (arg.base === undefined || pane.review !== undefined));
}

function isCardOf({ pane }: PlacedPane, { key }: Row): boolean {
  return pane.agentIds?.includes(key) ?? false;
}
