import { basename } from "node:path";
import { Changes } from "../../async/changes.ts";
import type { Machine } from "../../machine/machine.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import type { Controls } from "../controls.ts";
import type { CopyOffer } from "../copy-offer.ts";
import type { ProviderContext } from "../provider.ts";
import type { CardHolder, NewPane, Pane, Placement, Session, Space, Visibility } from "../session.ts";
import { panesOf } from "../session.ts";
import type { TerminalFrame, TerminalHistory, TerminalInput, TerminalRequest } from "../terminal.ts";
import { addPane } from "./add-pane.ts";
import { Attachments } from "./attachments.ts";
import { CellWidths } from "./cell-widths.ts";
import { isAttended, switchClient } from "./clients.ts";
import { tmuxControls } from "./controls.ts";
import { findAgents } from "./foreground.ts";
import { readHistory } from "./history.ts";
import { type ListedPane, listedSpaces, listPanes, windowLabel } from "./listing.ts";
import { ServerGone, type TmuxServer } from "./server.ts";
import { TmuxTerminal } from "./terminal.ts";

/** With no client attached tmux reports no changes, so it is polled while a window is open. */
const REREAD_MS: Record<Visibility, number | undefined> = { shown: 1000, listed: 3000, unseen: undefined };
/** A burst of calls from one pane shares one reading. */
const FRESH_MS = 1000;

/** One tmux server, with all of its sessions: a pane's id holds across them. */
export class TmuxSession implements Session {
  readonly kind = "tmux";
  readonly machine: Machine;
  readonly name: string;
  readonly socket: string;
  readonly cardHolder: CardHolder;
  readonly keepsSize = true;
  readonly controls: Controls;
  spaces: readonly Space[] = [];
  /** Aborts once the server has exited, or we no longer follow it. */
  readonly ended: AbortSignal;
  private readonly attachments: Attachments;
  private readonly widths = new CellWidths();
  private readonly ending = new AbortController();
  private readonly visibilityChanges = new Changes();
  private visibility: Visibility = "unseen";
  private listing: readonly ListedPane[] = [];
  private agents = new Map<string, string>();
  private lastReading = Promise.resolve();
  private nextReading?: Promise<void>;
  private readAt = Number.NEGATIVE_INFINITY;

  constructor(
    readonly server: TmuxServer,
    private readonly context: ProviderContext,
  ) {
    this.machine = server.machine;
    this.socket = server.socket;
    this.cardHolder = context.desk;
    this.ended = AbortSignal.any([context.signal, this.ending.signal]);
    this.controls = tmuxControls(server);
    this.attachments = new Attachments(server, this.ended);
    const file = shorten(basename(server.socket), 40);
    // With the server's life in the name, nothing that points at `%3` outlasts a restart.
    this.name = `${file === "default" ? "tmux" : `tmux-${file}`}@${server.life}`;
  }

  end(): void {
    this.ending.abort();
  }

  async follow(): Promise<void> {
    while (!this.ended.aborted) {
      await this.visibilityChanges.next(this.ended, REREAD_MS[this.visibility]);
      if (this.visibility !== "unseen" && !this.ended.aborted) await this.refresh().catch(() => {});
    }
  }

  setVisibility(visibility: Visibility): void {
    if (visibility === this.visibility) return;
    this.visibility = visibility;
    this.visibilityChanges.announce();
  }

  /** Callers who wait together share the next reading, so a frozen tmux collects no queue of them. */
  refresh(): Promise<void> {
    this.nextReading ??= this.lastReading.then(() => {
      this.nextReading = undefined;
      return this.read();
    });
    this.lastReading = this.nextReading.catch(() => {});
    return this.nextReading;
  }

  knownPane(id: string): Pane | undefined {
    return panesOf(this).find((pane) => pane.id === id);
  }

  async readPane(id: string): Promise<Pane | undefined> {
    await this.refresh();
    return this.knownPane(id);
  }

  /** Returns the pane as read no earlier than just before `askedAt`, so that a slow first reading is not repeated. */
  async recentPane(id: string, askedAt: number): Promise<Pane | undefined> {
    return (askedAt - this.readAt < FRESH_MS && this.knownPane(id)) || this.readPane(id);
  }

  /** Returns the pane, as last read, whose first process is one of these. */
  paneRunning(pids: readonly number[]): Pane | undefined {
    const listed = this.listing.find(({ pane_pid }) => pids.includes(Number(pane_pid)));
    return listed && this.knownPane(listed.pane_id);
  }

  describePane({ id }: Pane): string {
    const listed = this.listing.find(({ pane_id }) => pane_id === id);
    return listed ? windowLabel(listed) : id;
  }

  async add(pane: NewPane, placement: Placement): Promise<Pane> {
    const near = await this.readPane(placement.near);
    if (!near) throw new OvviError("pane_not_found", `pane ${placement.near} has closed`);
    placement.checkWanted?.();
    const id = await addPane(this.server.run, pane, near, placement);
    const added = await this.readPane(id);
    if (!added) throw new OvviError("failed", `the new pane ${id} closed at once`);
    return added;
  }

  async *terminal(
    { pane, control }: TerminalRequest,
    signal: AbortSignal,
    input?: AsyncIterable<TerminalInput>,
  ): AsyncGenerator<TerminalFrame> {
    const space = this.knownPane(pane)?.space;
    if (!space) return yield { reason: "The pane has closed." };
    const over = new AbortController();
    const running = AbortSignal.any([signal, over.signal]);
    try {
      const terminal = new TmuxTerminal(this.attachments.use(space, running), this.widths, pane);
      yield* terminal.frames(running, control ? input : undefined);
    } finally {
      over.abort();
    }
  }

  /** A history is read by a client of its own, so that no key waits behind it in the control client. */
  history(pane: string, rows: number): Promise<TerminalHistory> {
    return readHistory(this.server.run, this.widths, pane, rows);
  }

  copies(pane: string, signal: AbortSignal): { offer: CopyOffer; ended: AbortSignal } {
    const space = this.knownPane(pane)?.space;
    if (!space) throw new OvviError("pane_not_found", `pane ${pane} has closed`);
    const client = this.attachments.use(space, signal);
    return { offer: client.copyOffer(pane, signal), ended: AbortSignal.any([signal, client.detached]) };
  }

  async close(pane: string): Promise<void> {
    await this.server.run(["kill-pane", "-t", pane]);
    await this.refresh();
  }

  focus(pane: string): Promise<void> {
    return switchClient(this.server.run, pane);
  }

  isAttended(pane: string): Promise<boolean> {
    return isAttended(this.server.run, pane);
  }

  private async read(): Promise<void> {
    const start = performance.now();
    const listing = await listPanes(this.server.run).catch((error: unknown) => {
      if (!(error instanceof ServerGone)) throw error;
      this.end();
      return [];
    });
    this.agents = await findAgents(this.machine, listing);
    [this.listing, this.readAt] = [listing, start];
    this.updateSpaces();
  }

  private updateSpaces(): void {
    const spaces = listedSpaces(this.listing, ({ pane_id: id }) => ({
      terminal: `${this.name} ${id}`,
      agent: this.agents.get(id),
    }));
    if (JSON.stringify(spaces) === JSON.stringify(this.spaces)) return;
    this.spaces = spaces;
    this.context.contentsChanged();
  }
}
