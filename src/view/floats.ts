import { Changes } from "../async/changes.ts";
import { OvviError } from "../protocol/errors.ts";
import { type PaneRef, samePane } from "../session/ref.ts";

export const MAX_FLOATS = 16;

export interface Float {
  at: PaneRef;
  onTop: boolean;
}

export class Floats {
  readonly changes = new Changes();
  private floats: readonly Float[] = [];

  /** From back to front. */
  all(): readonly Float[] {
    return this.floats;
  }

  get(at: PaneRef): Float | undefined {
    return this.floats.find((float) => samePane(float.at, at));
  }

  /** Throws when one more would be too many. */
  checkRoom(): void {
    if (this.floats.length < MAX_FLOATS) return;
    throw new OvviError("failed", `${MAX_FLOATS} panes float already; unfloat one first`);
  }

  /** Floats the pane, or brings it to the front of its kind. */
  raise(at: PaneRef, onTop: boolean): void {
    if (!this.get(at)) this.checkRoom();
    const others = this.floats.filter((float) => !samePane(float.at, at));
    this.set([...others, { at, onTop }].sort((a, b) => Number(a.onTop) - Number(b.onTop)));
  }

  delete(at: PaneRef): boolean {
    return this.deleteWhere((other) => samePane(other, at));
  }

  deleteWhere(test: (at: PaneRef) => boolean): boolean {
    const kept = this.floats.filter(({ at }) => !test(at));
    const found = kept.length < this.floats.length;
    if (found) this.set(kept);
    return found;
  }

  private set(floats: readonly Float[]): void {
    this.floats = floats;
    this.changes.announce();
  }
}
