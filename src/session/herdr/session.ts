import { Semaphore } from "../../async/semaphore.ts";
import type { Machine } from "../../machine/machine.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { REQUEST_TOKEN } from "../../protocol/tokens.ts";
import type { Controls } from "../controls.ts";
import type { Layout, RatioChange } from "../layout.ts";
import type { CardHolder, NewPane, Pane, Placement, Space, Visibility } from "../session.ts";
import type { TerminalFrame, TerminalHistory, TerminalInput, TerminalRequest } from "../terminal.ts";
import { addPane } from "./add-pane.ts";
import { herdrControls } from "./controls.ts";
import { HerdrMarks } from "./marks.ts";
import { PaneCache } from "./pane-cache.ts";
import { RefreshTimer } from "./refresh-timer.ts";
import type { HerdrPane } from "./replies.ts";
import { paneWords, reportedPane, snapshotSpaces } from "./snapshot.ts";
import { streamTerminal } from "./terminal.ts";
import { readHistory } from "./terminal-history.ts";
import { HerdrWire } from "./wire.ts";

/** Events that mean the snapshot is out of date. They come late, out of order and replayed, so they are only hints. */
const HINTS = [
  "workspace.created",
  "workspace.closed",
  "tab.created",
  "tab.closed",
  "pane.created",
  "pane.closed",
  "pane.exited",
  "pane.moved",
  "pane.agent_detected",
  "layout.updated",
];

export interface SessionEvents {
  /** Fires when a pane is seen with a request token, and so many times for the same token. */
  tokenSeen(id: string, session: HerdrSession, pane: Pane): void;
  changed(): void;
}

/** One running herdr server. */
export class HerdrSession implements CardHolder {
  readonly kind = "herdr";
  readonly cardHolder: CardHolder = this;
  readonly marks: HerdrMarks;
  readonly controls: Controls;
  spaces: readonly Space[] = [];
  private readonly wire: HerdrWire;
  private readonly timer: RefreshTimer;
  private readonly layoutWrites = new Semaphore(1);
  private readonly cache = new PaneCache();

  constructor(
    readonly machine: Machine,
    readonly name: string,
    readonly socket: string,
    private readonly events: SessionEvents,
  ) {
    this.wire = new HerdrWire(machine, socket);
    this.timer = new RefreshTimer(machine);
    this.controls = herdrControls(this.wire, (id) => this.knownPane(id)?.agent !== undefined);
    this.marks = new HerdrMarks(this.wire, machine.remote);
  }

  /** Reads the session, and rejects when no herdr answers. */
  async refresh(): Promise<void> {
    const reading = this.cache.begin();
    const { snapshot } = await this.wire.call("session.snapshot", {});
    const read = snapshot.panes.map((pane) => this.notePane(pane));
    const panes = this.cache.storeSnapshot(reading, read);
    if (!panes) return;
    const spaces = snapshotSpaces(snapshot, panes);
    if (JSON.stringify(spaces) !== JSON.stringify(this.spaces)) {
      this.spaces = spaces;
      this.events.changed();
    }
    await this.marks.setOpen(spaces.map((space) => space.id));
  }

  /** herdr sends no event for a rename, a new folder or an agent's status, so a session in sight is read again. */
  setVisibility(visibility: Visibility): void {
    this.timer.setVisibility(visibility);
  }

  /** Keeps up with the session until its event stream ends. */
  async follow(signal: AbortSignal): Promise<void> {
    const over = new AbortController();
    void this.timer.run(() => this.refresh(), over.signal);
    try {
      for await (const { event, data } of this.wire.subscribe([...HINTS, "pane.updated"], signal)) {
        if (event !== "pane_updated") this.timer.refreshSoon();
        else if (data?.pane) this.notePane(data.pane);
      }
    } finally {
      over.abort();
    }
  }

  /** Lists the panes to find request tokens, because a read is current even when events are seconds behind. */
  async lookForTokens(): Promise<void> {
    for (const pane of (await this.wire.call("pane.list", {})).panes) this.notePane(pane);
  }

  describePane(pane: Pane): string {
    return [this.name !== "default" && this.name, paneWords(this.spaces, pane)].filter(Boolean).join(": ");
  }

  knownPane(id: string): Pane | undefined {
    return this.cache.pane(id);
  }

  async readPane(id: string): Promise<Pane | undefined> {
    const reading = this.cache.begin();
    try {
      const pane = this.notePane((await this.wire.call("pane.get", { pane_id: id })).pane);
      this.cache.storePane(reading, id, pane);
      this.timer.refreshSoon();
      return pane;
    } catch (error) {
      if (codeOf(error) !== "pane_not_found") throw error;
      this.cache.forget(id);
      return undefined;
    }
  }

  add(pane: NewPane, placement: Placement): Promise<Pane> {
    return this.layoutWrites.run(async () => this.added(await addPane(this.wire, pane, placement)));
  }

  addSpace(label: string, cwd: string): Promise<Pane> {
    return this.layoutWrites.run(async () => {
      const { root_pane } = await this.wire.call("workspace.create", { label, cwd, focus: false });
      return this.added(root_pane.pane_id);
    });
  }

  async relabel(pane: string, label: string): Promise<void> {
    await this.wire.call("pane.rename", { pane_id: pane, label });
    await this.refresh();
  }

  async close(pane: string): Promise<void> {
    await this.layoutWrites.run(() => this.wire.call("pane.close", { pane_id: pane }));
    await this.refresh();
  }

  resize(tab: string, change: (layout: Layout) => RatioChange[]): Promise<void> {
    return this.layoutWrites.run(async () => {
      const { layout } = await this.wire.call("layout.export", { tab_id: tab });
      for (const split of change(layout.root))
        await this.wire.call("layout.set_split_ratio", { tab_id: tab, ...split });
      // The refresh lets a window show the new layout by the time the caller has the answer.
      if (this.timer.isVisible) await this.refresh();
    });
  }

  terminal(
    request: TerminalRequest,
    signal: AbortSignal,
    input?: AsyncIterable<TerminalInput>,
  ): AsyncIterable<TerminalFrame> {
    return streamTerminal(this.machine, this.wire, request, signal, input);
  }

  history(pane: string, rows: number): Promise<TerminalHistory> {
    return readHistory(this.wire, pane, rows);
  }

  async toast(title: string, body: string): Promise<boolean> {
    return (await this.wire.call("notification.show", { title, body })).shown;
  }

  async focus(pane: string): Promise<void> {
    await this.wire.call("pane.focus", { pane_id: pane });
  }

  private async added(id: string): Promise<Pane> {
    await this.refresh();
    const added = this.knownPane(id) ?? (await this.readPane(id));
    if (!added) throw new OvviError("failed", `the new pane ${id} closed at once`);
    return added;
  }

  private notePane(reported: HerdrPane): Pane {
    const pane = reportedPane(reported);
    const request = reported.tokens?.[REQUEST_TOKEN];
    if (request) this.events.tokenSeen(request, this, pane);
    return pane;
  }
}
