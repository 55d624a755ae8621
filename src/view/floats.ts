import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import { OvviError } from "../protocol/errors.ts";
import { type PaneRef, samePane } from "../session/ref.ts";
import type { SessionIndex } from "../session/session-index.ts";
import { type Float, MAX_FLOATS } from "./float.ts";

const StoredFloats = v.pipe(
  v.string(),
  v.parseJson(),
  v.array(
    v.object({
      at: v.object({ machine: v.string(), session: v.string(), pane: v.string() }),
      onTop: v.boolean(),
      /** herdr can give a pane's id to another pane, but not its terminal's. The desk never uses an id twice. */
      terminal: v.optional(v.string()),
    }),
  ),
);
type StoredFloat = v.InferOutput<typeof StoredFloats>[number];

/** Keeps the floats, as text, through a restart. */
export interface FloatStorage {
  read(): string | undefined;
  write(text: string): void;
}

export class Floats {
  readonly changes = new Changes();
  private floats: readonly StoredFloat[];

  constructor(
    private readonly sessionIndex: SessionIndex,
    private readonly storage: FloatStorage,
  ) {
    this.floats = v.parse(v.fallback(StoredFloats, []), storage.read());
  }

  /** From back to front. */
  all(): readonly Float[] {
    return this.floats.map(({ at, onTop }) => ({ at, onTop }));
  }

  get(at: PaneRef): Float | undefined {
    return this.all().find((float) => samePane(float.at, at));
  }

  /** Throws when one more would be too many. A float that is out of reach cannot be put back, so it gives way. */
  checkRoom(): void {
    if (this.floats.length < MAX_FLOATS || this.outOfReach()) return;
    throw new OvviError("failed", `${MAX_FLOATS} panes float already; unfloat one first`);
  }

  /** Floats the pane, or brings it to the front of its kind. */
  raise(at: PaneRef, onTop: boolean): void {
    if (!this.get(at)) this.checkRoom();
    const others = this.floats.filter((float) => !samePane(float.at, at));
    const leaving = others.length < MAX_FLOATS ? undefined : this.outOfReach();
    const raised = { at, onTop, terminal: this.sessionIndex.find(at)?.pane.terminal };
    const floats = [...others.filter((float) => float !== leaving), raised];
    this.set(floats.sort((a, b) => Number(a.onTop) - Number(b.onTop)));
  }

  delete(at: PaneRef): boolean {
    const found = this.get(at) !== undefined;
    this.set(this.floats.filter((float) => !samePane(float.at, at)));
    return found;
  }

  /** Ends each float whose pane has closed, or has left its id to another. */
  dropClosed(): void {
    const isOpen = ({ at, terminal }: StoredFloat): boolean => {
      const target = this.sessionIndex.find(at);
      return target ? target.pane.terminal === terminal : !this.sessionIndex.hasClosed(at);
    };
    this.set(this.floats.filter(isOpen));
  }

  private outOfReach(): StoredFloat | undefined {
    return this.floats.find(({ at }) => !this.sessionIndex.session(at));
  }

  private set(floats: readonly StoredFloat[]): void {
    const text = JSON.stringify(floats);
    if (text === JSON.stringify(this.floats)) return;
    this.floats = floats;
    this.storage.write(text);
    this.changes.announce();
  }
}
