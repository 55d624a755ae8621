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
      /** The pane's terminal id, which herdr never reuses as it does pane ids. The desk never uses an id twice. */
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

  /** Returns the floats from back to front. */
  all(): readonly Float[] {
    return this.floats.map(({ at, onTop }) => ({ at, onTop }));
  }

  get(at: PaneRef): Float | undefined {
    return this.all().find((float) => samePane(float.at, at));
  }

  /** Throws if there is no room for another float. An unreachable float cannot be put back, so it gives way. */
  checkRoom(): void {
    if (this.floats.length < MAX_FLOATS || this.outOfReach()) return;
    throw new OvviError("failed", `${MAX_FLOATS} panes float already; unfloat one first`);
  }

  /** Floats the pane, or brings it to the front of the floats with the same `onTop`. */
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

  /** Ends each float whose pane has closed, or whose id now belongs to another pane. */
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
