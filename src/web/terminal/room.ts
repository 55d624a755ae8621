import { signal } from "@preact/signals";

const [FULL_FONT, SMALLEST_FONT] = [13, 10];
const MOST_CELLS = 1000;
/** With no herdr client attached, a pane can be up to this wide, whatever its share of the layout says. */
const UNATTACHED_COLS = 120;

export interface GridSize {
  cols: number;
  rows: number;
}

/** How many cells fit in the room that the layout gives a terminal, and in which font. */
export class Room {
  /** In pixels. */
  readonly fontSize = signal(FULL_FONT);
  readonly fontFamily: string;
  /** Of one cell, in pixels for each pixel of the font. */
  private readonly unit: { width: number; height: number };

  constructor(readonly host: HTMLElement) {
    this.fontFamily = getComputedStyle(host).fontFamily;
    // As xterm.js measures, so that a size asked for before it has loaded is still right afterwards.
    const canvas = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    canvas.font = `${FULL_FONT}px ${this.fontFamily}`;
    const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = canvas.measureText("W");
    const height = Math.ceil((fontBoundingBoxAscent + fontBoundingBoxDescent) * devicePixelRatio) / devicePixelRatio;
    this.unit = { width: width / FULL_FONT || 0.6, height: height / FULL_FONT || 1.3 };
  }

  /** What fills the room at the full font. */
  fill(): GridSize {
    this.fontSize.value = FULL_FONT;
    return this.cells();
  }

  /** For a pane that has a size of its own: shrinks the font toward showing all of it, and gives the size to ask for. */
  hold({ cols, rows }: GridSize): GridSize {
    let font = FULL_FONT;
    while (font > SMALLEST_FONT && (this.cells(font).cols < cols || this.cells(font).rows < rows)) font--;
    this.fontSize.value = font;
    const widest = Math.max(cols, this.cells().cols, UNATTACHED_COLS);
    return { cols: Math.min(widest, MOST_CELLS), rows: Math.min(rows, MOST_CELLS) };
  }

  /** In pixels. */
  cell(font = this.fontSize.peek()): { width: number; height: number } {
    return { width: this.unit.width * font, height: Math.ceil(this.unit.height * font - 0.01) };
  }

  cells(font = this.fontSize.peek()): GridSize {
    const count = (pixels: number, cell: number): number =>
      Math.min(Math.max(Math.floor(pixels / cell), 2), MOST_CELLS);
    const { width, height } = this.cell(font);
    return { cols: count(this.host.offsetWidth, width), rows: count(this.host.offsetHeight, height) };
  }

  /** Of a screen too tall for the room, the pixels to scroll past to show the cursor, and what an agent keeps below it. */
  hiddenAbove(cursorRow: number, rows: number, height: number): number {
    return Math.max(Math.min((cursorRow + 5) / rows, 1) * height - this.host.clientHeight, 0);
  }
}
