import { oneLine } from "../protocol/text.ts";
import { type Drawing, styled } from "./drawing.ts";
import { DrawnRows, type RowPosition, START } from "./rows.ts";

export interface PagerSize {
  columns: number;
  rows: number;
}

/** The part of a drawing that is on screen, above a line that names it. */
export class Pager {
  private title = "";
  private rows = new DrawnRows([], 0);
  private top = START;

  constructor(private size: PagerSize) {}

  /** Begins another card, from its top. */
  begin(title: string): void {
    this.title = oneLine(title).replaceAll("\t", " ");
    this.show([]);
    this.top = START;
  }

  /** Shows a drawing and keeps the scroll position, even through a moment in which a file is empty or gone. */
  show(drawing: Drawing): void {
    this.rows = new DrawnRows(drawing, this.size.columns);
  }

  resize(size: PagerSize): void {
    const { part, row } = this.top;
    const before = { columns: this.size.columns, count: this.rows.of(part).length };
    this.size = size;
    if (size.columns === before.columns) return;
    this.show(this.rows.drawing);
    if (before.count > 0) this.top = { part, row: Math.round((row * this.rows.of(part).length) / before.count) };
  }

  scroll(by: { lines: number } | { pages: number }): void {
    this.top = this.within(this.rows.moved(this.within(this.top), "lines" in by ? by.lines : by.pages * this.height));
  }

  /** The escapes that draw the whole screen. */
  frame(): string {
    const top = this.within(this.top);
    const shown = this.rows.from(top, this.height);
    const rows = Array.from({ length: this.height }, (_, row) => shown[row] ?? "");
    if (this.size.rows > 1) rows.push(this.footer(top));
    return rows.map((row, at) => `\x1b[${at + 1}H\x1b[0m\x1b[2K${row}`).join("");
  }

  private get height(): number {
    return Math.max(this.size.rows - 1, 1);
  }

  /** Returns the position nearest to `top` that leaves no rows of the screen unused. */
  private within(top: RowPosition): RowPosition {
    return this.rows.moved(this.rows.moved(top, this.height), -this.height);
  }

  private footer(top: RowPosition): string {
    const scrolls = top.part > 0 || top.row > 0 || this.rows.from(top, this.height + 1).length > this.height;
    const place = scrolls ? `${this.rows.percentAt(this.rows.moved(top, this.height))}%  ` : "";
    const hint = `  ${place}q closes `;
    const room = Math.max(this.size.columns - hint.length, 0);
    const title = Bun.sliceAnsi(` ${this.title}`, 0, room, "…");
    const gap = " ".repeat(Math.max(room - Bun.stringWidth(title), 0));
    return styled("reverse", title + gap + hint.slice(-this.size.columns));
  }
}
