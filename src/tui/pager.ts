import { oneLine } from "../protocol/text.ts";
import { type Drawing, styled } from "./drawing.ts";

export interface PagerSize {
  columns: number;
  rows: number;
}

/** The part of a drawing that is on screen, above a line that names it. */
export class Pager {
  private title = "";
  private drawing: Drawing = () => [];
  private lines: string[] = [];
  private top = 0;

  constructor(private size: PagerSize) {}

  /** Begins another card, from its top. */
  begin(title: string): void {
    this.title = oneLine(title).replaceAll("\t", " ");
    this.show(() => []);
    this.top = 0;
  }

  /** Keeps the place, also through a moment in which a file is empty or gone. */
  show(drawing: Drawing): void {
    this.drawing = drawing;
    this.lines = drawing(this.size.columns);
  }

  resize(size: PagerSize): void {
    const before = { columns: this.size.columns, count: this.lines.length };
    this.size = size;
    if (size.columns === before.columns) return;
    this.show(this.drawing);
    if (before.count > 0) this.top = Math.round((this.top * this.lines.length) / before.count);
  }

  scroll(by: { lines: number } | { pages: number }): void {
    this.top = this.within(this.within(this.top) + ("lines" in by ? by.lines : by.pages * this.height));
  }

  /** The escapes that draw the whole screen. */
  frame(): string {
    const top = this.within(this.top);
    const rows = Array.from({ length: this.height }, (_, row) => this.lines[top + row] ?? "");
    if (this.size.rows > 1) rows.push(this.footer(top));
    return rows.map((row, at) => `\x1b[${at + 1}H\x1b[0m\x1b[2K${row}`).join("");
  }

  private get height(): number {
    return Math.max(this.size.rows - 1, 1);
  }

  private within(top: number): number {
    return Math.max(Math.min(top, this.lines.length - this.height), 0);
  }

  private footer(top: number): string {
    const { length } = this.lines;
    const place = length > this.height ? `${Math.floor(((top + this.height) * 100) / length)}%  ` : "";
    const hint = `  ${place}q closes `;
    const room = Math.max(this.size.columns - hint.length, 0);
    const title = Bun.sliceAnsi(` ${this.title}`, 0, room, "…");
    const gap = " ".repeat(Math.max(room - Bun.stringWidth(title), 0));
    return styled("reverse", title + gap + hint.slice(-this.size.columns));
  }
}
