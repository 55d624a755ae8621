import type { Pane } from "../session.ts";

/** A session's panes as last read. Readings are counted, so that a slow snapshot never undoes a newer one. */
export class PaneCache {
  private panes = new Map<string, Pane>();
  private count = 0;
  private newestSnapshot = 0;
  /** Panes read singly since the newest snapshot began. An entry with no `pane` means that it moved to another id. */
  private readonly readSince = new Map<string, { reading: number; pane?: Pane }>();

  /** Returns the number for a reading that is about to be requested. */
  begin(): number {
    return ++this.count;
  }

  pane(id: string): Pane | undefined {
    return this.panes.get(id);
  }

  /** Stores a snapshot and returns its panes with later readings applied, or undefined if a newer one is stored. */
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

  /** Stores one pane. `id` is the id that was asked for, which differs from `pane.id` if the pane has moved. */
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
