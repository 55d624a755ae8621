import type { Pane } from "../session.ts";

/** A session's panes as last read. Readings are counted, so that a slow snapshot never undoes a newer one. */
export class PaneCache {
  private panes = new Map<string, Pane>();
  private count = 0;
  private newestSnapshot = 0;
  /** Single panes that were read after that snapshot began. One with no pane has moved to another id. */
  private readonly readSince = new Map<string, { reading: number; pane?: Pane }>();

  /** Gives the number of a reading that is about to be asked for. */
  begin(): number {
    return ++this.count;
  }

  pane(id: string): Pane | undefined {
    return this.panes.get(id);
  }

  /** Gives the panes with the later readings applied, or nothing when a newer snapshot has come. */
  storeSnapshot(reading: number, read: readonly Pane[]): Map<string, Pane> | undefined {
    if (reading < this.newestSnapshot) return undefined;
    const panes = new Map(read.map((pane) => [pane.id, pane]));
    this.newestSnapshot = reading;
    for (const [id, later] of this.readSince) {
      if (later.reading < reading) this.readSince.delete(id);
      else if (later.pane) panes.set(id, later.pane);
      else panes.delete(id);
    }
    this.panes = panes;
    return panes;
  }

  /** `id` is the one that was asked for. */
  storePane(reading: number, id: string, pane: Pane): void {
    // A moved pane must no longer be known by its old id.
    this.panes.delete(id);
    this.panes.set(pane.id, pane);
    this.readSince.set(id, { reading }).set(pane.id, { reading, pane });
  }

  forget(id: string): void {
    this.panes.delete(id);
  }
}
