import type { Drawing } from "./drawing.ts";

/** This many parts are enough for a screen that straddles two, and for a step back. */
const KEPT_PARTS = 3;

/** A row of a drawing, counted within its part. */
export interface RowPosition {
  part: number;
  row: number;
}

export const START: RowPosition = { part: 0, row: 0 };

/** A drawing at one width. Its parts are drawn when they are needed, and only the latest are kept. */
export class DrawnRows {
  private readonly kept = new Map<number, string[]>();
  private readonly last: number;

  constructor(
    readonly drawing: Drawing,
    private readonly columns: number,
  ) {
    this.last = Math.max(drawing.length - 1, 0);
  }

  /** The position just after the last row. */
  get end(): RowPosition {
    return { part: this.last, row: this.of(this.last).length };
  }

  of(part: number): string[] {
    const rows = this.kept.get(part) ?? this.drawing[part]?.(this.columns) ?? [];
    this.kept.delete(part);
    this.kept.set(part, rows);
    for (const old of [...this.kept.keys()].slice(0, -KEPT_PARTS)) this.kept.delete(old);
    return rows;
  }

  /** Returns up to `count` rows, starting at a position. */
  from({ part, row }: RowPosition, count: number): string[] {
    const rows = this.of(part).slice(row, row + count);
    if (rows.length === count || part >= this.last) return rows;
    return [...rows, ...this.from({ part: part + 1, row: 0 }, count - rows.length)];
  }

  /** Returns the position `by` rows from `place`, stopping at the start and the end of the drawing. */
  moved(place: RowPosition, by: number): RowPosition {
    if (!Number.isFinite(by)) return by < 0 ? START : this.end;
    let { part, row } = place.part > this.last ? this.end : place;
    row += by;
    while (row < 0 && part > 0) row += this.of(--part).length;
    while (part < this.last && row >= this.of(part).length) row -= this.of(part++).length;
    return { part, row: Math.max(Math.min(row, this.of(part).length), 0) };
  }

  /** Returns the percentage of the drawing that comes before a position, with each part counting the same. */
  percentAt({ part, row }: RowPosition): number {
    return Math.floor((part * 100 + (row * 100) / this.of(part).length) / (this.last + 1));
  }
}
