import { signal } from "@preact/signals";

const [FULL_FONT, SMALL_FONT] = [13, 12];
const MOST_CELLS = 1000;
/** With no herdr client attached, a pane can be up to this wide, whatever its share of the layout says. */
const UNATTACHED_COLS = 120;

export interface GridSize {
  cols: number;
  rows: number;
}

interface Pixels {
  width: number;
  height: number;
}

/** Works out how many cells fit in the room that the layout gives a terminal, and at which font size. */
export class Room {
  /** The font size in pixels. */
  readonly fontSize = signal(FULL_FONT);
  readonly fontFamily: string;
  /** The measured size of a letter, for each font size. */
  private readonly letters = new Map<number, Pixels>();

  constructor(readonly host: HTMLElement) {
    this.fontFamily = getComputedStyle(host).fontFamily;
  }

  /** Resets the font to its full size, and returns the grid that then fills the room. */
  fill(): GridSize {
    this.fontSize.value = FULL_FONT;
    return this.cells();
  }

  /** Fits a pane that has a size of its own, and returns the size to ask for. The font shrinks only to save scrolling. */
  hold({ cols, rows }: GridSize): GridSize {
    const fits = (room: GridSize): number => Number(room.cols >= cols) + Number(room.rows >= rows);
    this.fontSize.value = fits(this.cells(SMALL_FONT)) > fits(this.cells(FULL_FONT)) ? SMALL_FONT : FULL_FONT;
    const widest = Math.max(cols, this.cells().cols, UNATTACHED_COLS);
    return { cols: Math.min(widest, MOST_CELLS), rows: Math.min(rows, MOST_CELLS) };
  }

  cell(font = this.fontSize.peek()): Pixels {
    const letter = this.letters.get(font) ?? measureLetter(font, this.fontFamily);
    this.letters.set(font, letter);
    return { width: letter.width, height: Math.ceil(letter.height * devicePixelRatio) / devicePixelRatio };
  }

  cells(font = this.fontSize.peek()): GridSize {
    const count = (pixels: number, cell: number): number =>
      Math.min(Math.max(Math.floor(pixels / cell), 2), MOST_CELLS);
    const { width, height } = this.cell(font);
    return { cols: count(this.host.offsetWidth, width), rows: count(this.host.offsetHeight, height) };
  }
}

/** Measures as xterm.js does, so that a size that is asked for before xterm.js has loaded is still right afterwards. */
function measureLetter(font: number, family: string): Pixels {
  const canvas = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  canvas.font = `${font}px ${family}`;
  const { width, fontBoundingBoxAscent, fontBoundingBoxDescent } = canvas.measureText("W");
  return { width: width || 0.6 * font, height: fontBoundingBoxAscent + fontBoundingBoxDescent || 1.3 * font };
}
