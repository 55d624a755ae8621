import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";

const [FULL_FONT, SMALLEST_FONT] = [13, 10];
const MOST_CELLS = 1000;
/** With no herdr client attached, a pane can be up to this wide, whatever its share of the layout says. */
const UNATTACHED_COLS = 120;
/** This screen is never reflowed. On the other, getting narrower can leave every row one place too low. */
const ALTERNATE_SCREEN = "\x1b[?1049h";

export interface GridSize {
  cols: number;
  rows: number;
}

/** An xterm.js that draws a pane's frames, in whatever room the layout gives it. */
export class XtermView {
  readonly terminal: Terminal;
  /** Of one cell, in pixels for each pixel of the font. */
  private readonly cell: { width: number; height: number };
  private readonly resizes = new ResizeObserver(() => this.showCursor());
  /** Where the view was last scrolled to, other than by the person. */
  private followedTo = 0;

  constructor(private readonly host: HTMLElement) {
    this.terminal = new Terminal({
      fontFamily: getComputedStyle(host).fontFamily,
      fontSize: FULL_FONT,
      // herdr keeps the history, and sends the part that is scrolled to.
      scrollback: 0,
      minimumContrastRatio: 4.5,
      cursorInactiveStyle: "outline",
      // On a Mac, xterm.js takes Option for this, and not Shift.
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
    });
    // By its own table an emoji is one cell wide, and by a multiplexer's two.
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    this.terminal.open(host);
    this.terminal.textarea?.setAttribute("data-main-focus", "");
    this.terminal.write(ALTERNATE_SCREEN);
    const screen = host.querySelector(".xterm-screen") as Element;
    for (const element of [host, screen]) this.resizes.observe(element);
    const { width, height } = screen.getBoundingClientRect();
    const { cols, rows } = this.terminal;
    this.cell = { width: width / cols / FULL_FONT || 0.6, height: height / rows / FULL_FONT || 1.3 };
  }

  dispose(): void {
    this.resizes.disconnect();
    this.terminal.dispose();
  }

  /** What fills the room at the full font. */
  fill(): GridSize {
    this.terminal.options.fontSize = FULL_FONT;
    return this.room(FULL_FONT);
  }

  /** For a pane that has a size of its own: shrinks the font toward showing all of it, and gives the size to ask for. */
  hold({ cols, rows }: GridSize): GridSize {
    let font = FULL_FONT;
    while (font > SMALLEST_FONT && (this.room(font).cols < cols || this.room(font).rows < rows)) font--;
    this.terminal.options.fontSize = font;
    const widest = Math.max(cols, this.room(font).cols, UNATTACHED_COLS);
    return { cols: Math.min(widest, MOST_CELLS), rows: Math.min(rows, MOST_CELLS) };
  }

  /** Resolves once drawn, which is what holds back a pane that prints faster than that. */
  async draw({ bytes, width, height }: { bytes: string; width: number; height: number }): Promise<void> {
    const { terminal } = this;
    if (width !== terminal.cols || height !== terminal.rows) terminal.resize(width, height);
    await new Promise<void>((resolve) =>
      terminal.write(
        Uint8Array.from(atob(bytes), (character) => character.charCodeAt(0)),
        resolve,
      ),
    );
    this.trim();
    this.showCursor();
  }

  /** Of a pane too tall for the room, shows the part with the cursor, and what an agent keeps below it. */
  private showCursor(): void {
    const { terminal, host } = this;
    if (this.room(terminal.options.fontSize ?? FULL_FONT).rows >= terminal.rows) return;
    const lowest = host.scrollHeight - host.clientHeight;
    const personIsReading = host.matches(":hover") && Math.abs(host.scrollTop - Math.min(this.followedTo, lowest)) > 1;
    if (personIsReading) return;
    host.scrollTop = ((terminal.buffer.active.cursorY + 5) / terminal.rows) * host.scrollHeight - host.clientHeight;
    this.followedTo = host.scrollTop;
  }

  /** Cuts off the blank columns at the right, so that it scrolls sideways only where there is text to see. */
  private trim(): void {
    const { buffer, cols, rows, options } = this.terminal;
    const cell = buffer.active.getNullCell();
    let used = 0;
    for (let y = 0; y < rows; y++) {
      const line = buffer.active.getLine(y);
      let end = cols;
      while (
        end > used &&
        !line
          ?.getCell(end - 1, cell)
          ?.getChars()
          .trim()
      )
        end--;
      used = end;
    }
    this.host.style.setProperty("--used", `${Math.ceil(used * this.cell.width * (options.fontSize ?? FULL_FONT))}px`);
  }

  private room(font: number): GridSize {
    const count = (pixels: number, cell: number): number =>
      Math.min(Math.max(Math.floor(pixels / cell), 2), MOST_CELLS);
    return {
      cols: count(this.host.offsetWidth, this.cell.width * font),
      rows: count(this.host.offsetHeight, Math.ceil(this.cell.height * font - 0.01)),
    };
  }
}
