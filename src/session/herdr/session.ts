import type { Machine } from "../../machine/machine.ts";
import { codeOf, OvviError } from "../../protocol/errors.ts";
import { REQUEST_TOKEN } from "../../protocol/tokens.ts";
import { pause } from "../../rpc/abort.ts";
import { Changes } from "../../rpc/changes.ts";
import { Turns } from "../../rpc/turns.ts";
import type { Controls } from "../controls.ts";
import type { Layout } from "../layout.ts";
import type { NewPane, Pane, Placement, Session, Space } from "../session.ts";
import type { Frame, TerminalInput, TerminalRequest } from "../terminal.ts";
import { herdrControls } from "./controls.ts";
import { Marks } from "./marks.ts";
import { paneOf, spacesOf } from "./outline.ts";
import { addPane } from "./placing.ts";
import type { HerdrPane } from "./replies.ts";
import { streamTerminal } from "./terminal.ts";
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
/** Between snapshots we rest this many times as long as one took, so a large session cannot keep herdr busy. */
const REST_FACTOR = 10;
const SHORTEST_REST_MS = 50;
/** Even an unseen one, because herdr drops events silently when its ring overflows. */
const REREAD_MS = { shown: 1000, listed: 3000, unseen: 30_000 };

export interface Ears {
  /** A pane carries a request token. The same one comes again and again. */
  heard(id: string, session: HerdrSession, pane: Pane): void;
  changed(): void;
}

/** One running herdr server. */
export class HerdrSession implements Session {
  readonly marks: Marks;
  readonly controls: Controls;
  spaces: readonly Space[] = [];
  private readonly wire: HerdrWire;
  private readonly stale = new Changes();
  private readonly layoutWrites = new Turns(1);
  private panes = new Map<string, Pane>();
  private rereadMs = REREAD_MS.unseen;
  /** Counted, so that a slow snapshot never undoes a newer reading. */
  private readings = 0;
  private newestSnapshot = 0;
  /** Single panes that were read after it began. One with no pane has gone. */
  private readonly readSince = new Map<string, { reading: number; pane?: Pane }>();

  constructor(
    readonly machine: Machine,
    readonly name: string,
    readonly socket: string,
    private readonly ears: Ears,
  ) {
    this.wire = new HerdrWire(machine, socket);
    this.controls = herdrControls(this.wire);
    this.marks = new Marks(this.wire, machine.remote);
  }

  /** Reads the session, and rejects when no herdr answers. */
  async refresh(): Promise<void> {
    const reading = ++this.readings;
    const { snapshot } = await this.wire.call("session.snapshot");
    const panes = new Map(snapshot.panes.map((pane) => [pane.pane_id, this.hear(pane)]));
    if (reading < this.newestSnapshot) return;
    this.newestSnapshot = reading;
    for (const [id, later] of this.readSince) {
      if (later.reading < reading) this.readSince.delete(id);
      else if (later.pane) panes.set(id, later.pane);
      else panes.delete(id);
    }
    this.panes = panes;
    const spaces = spacesOf(snapshot, panes);
    if (JSON.stringify(spaces) !== JSON.stringify(this.spaces)) {
      this.spaces = spaces;
      this.ears.changed();
    }
    await this.marks.open.set(spaces.map((space) => space.id));
  }

  /** herdr sends no event for a rename, a new folder or an agent's status, so a session in sight is read again. */
  pace(sight: keyof typeof REREAD_MS): void {
    const quicker = REREAD_MS[sight] < this.rereadMs;
    this.rereadMs = REREAD_MS[sight];
    if (quicker) this.stale.announce();
  }

  /** Keeps up with the session until its event stream ends. */
  async follow(signal: AbortSignal): Promise<void> {
    const over = new AbortController();
    void this.keepFresh(over.signal);
    try {
      for await (const { event, data } of this.wire.subscribe([...HINTS, "pane.updated"], signal)) {
        if (event !== "pane_updated") this.stale.announce();
        else if (data?.pane) this.hear(data.pane);
      }
    } finally {
      over.abort();
    }
  }

  /** Reads are current even when the event stream is seconds behind. */
  async lookForTokens(): Promise<void> {
    for (const pane of (await this.wire.call("pane.list")).panes) this.hear(pane);
  }

  knownPane(id: string): Pane | undefined {
    return this.panes.get(id);
  }

  async readPane(id: string): Promise<Pane | undefined> {
    const reading = ++this.readings;
    try {
      const pane = this.hear((await this.wire.call("pane.get", { pane_id: id })).pane);
      // A moved pane must no longer be known by its old id.
      this.panes.delete(id);
      this.panes.set(pane.id, pane);
      this.readSince.set(id, { reading }).set(pane.id, { reading, pane });
      this.stale.announce();
      return pane;
    } catch (error) {
      if (codeOf(error) !== "pane_not_found") throw error;
      this.panes.delete(id);
      return undefined;
    }
  }

  add(pane: NewPane, placement: Placement): Promise<Pane> {
    return this.layoutWrites.take(async () => {
      const id = await addPane(this.wire, pane, placement);
      await this.refresh();
      const added = this.knownPane(id) ?? (await this.readPane(id));
      if (!added) throw new OvviError("failed", `the new pane ${id} closed at once`);
      return added;
    });
  }

  async relabel(pane: string, label: string): Promise<void> {
    await this.wire.call("pane.rename", { pane_id: pane, label });
    await this.refresh();
  }

  async close(pane: string): Promise<void> {
    await this.layoutWrites.take(() => this.wire.call("pane.close", { pane_id: pane }));
    await this.refresh();
  }

  resize(tab: string, change: (layout: Layout) => { path: boolean[]; ratio: number }[]): Promise<void> {
    return this.layoutWrites.take(async () => {
      const { layout } = await this.wire.call("layout.export", { tab_id: tab });
      for (const split of change(layout.root))
        await this.wire.call("layout.set_split_ratio", { tab_id: tab, ...split });
      // So that a window shows it by the time the caller has the answer.
      if (this.rereadMs < REREAD_MS.unseen) await this.refresh();
    });
  }

  terminal(request: TerminalRequest, signal: AbortSignal, input?: AsyncIterable<TerminalInput>): AsyncIterable<Frame> {
    return streamTerminal(this.machine, this.wire, request, signal, input);
  }

  async toast(title: string, body: string): Promise<boolean> {
    return (await this.wire.call("notification.show", { title, body })).shown;
  }

  async focus(pane: string): Promise<void> {
    await this.wire.call("pane.focus", { pane_id: pane });
  }

  private async keepFresh(signal: AbortSignal): Promise<void> {
    for (let due = this.stale.next(signal); ; ) {
      await due;
      if (signal.aborted) return;
      due = this.stale.next(signal, this.rereadMs);
      const start = performance.now();
      // If herdr has gone, the event stream ends too.
      await this.refresh().catch(() => {});
      const busy = performance.now() - start - this.machine.roundTripMs;
      await pause(Math.min(Math.max(busy * REST_FACTOR, SHORTEST_REST_MS), 1000), signal);
    }
  }

  private hear(told: HerdrPane): Pane {
    const pane = paneOf(told);
    const request = told.tokens?.[REQUEST_TOKEN];
    if (request) this.ears.heard(request, this, pane);
    return pane;
  }
}
