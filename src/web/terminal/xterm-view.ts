import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import type { Room } from "./room.ts";

/** The alternate screen is never reflowed. On the normal screen, narrowing can leave every row one place too low. */
const ALTERNATE_SCREEN = "\x1b[?1049h";
/** herdr wraps each frame in this mode, after which xterm.js redraws every row. Frames come whole, so it is ignored. */
const SYNCHRONIZED_OUTPUT = 2026;
/** An agent keeps its status in the rows below the cursor. */
const ROWS_FROM_CURSOR = 5;

/** An xterm.js that draws a pane's frames, in whatever room the layout gives it. */
export class XtermView {
  readonly terminal: Terminal;
  private readonly host: HTMLElement;
  private readonly stopFollowingFont: () => void;
  private readonly resizes = new ResizeObserver(() => this.showCursor());
  /** Where the view was last scrolled to, other than by the person. */
  private followedTo = 0;

  constructor(private readonly room: Room) {
    const { host, fontFamily, fontSize } = room;
    this.host = host;
    this.terminal = new Terminal({
      fontFamily,
      fontSize: fontSize.peek(),
      // herdr keeps the history, and sends the part that is scrolled to.
      scrollback: 0,
      minimumContrastRatio: 4.5,
      cursorInactiveStyle: "outline",
      // On a Mac, xterm.js forces a selection with Option, and not with Shift.
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
    });
    // xterm.js's default table makes an emoji one cell wide, and a multiplexer makes it two.
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = "11";
    for (const final of ["h", "l"])
      this.terminal.parser.registerCsiHandler(
        { prefix: "?", final },
        (modes) => modes.join() === `${SYNCHRONIZED_OUTPUT}`,
      );
    this.terminal.open(host);
    this.terminal.textarea?.setAttribute("data-main-focus", "");
    this.terminal.write(ALTERNATE_SCREEN);
    const screen = host.querySelector(".xterm-screen") as Element;
    for (const element of [host, screen]) this.resizes.observe(element);
    this.stopFollowingFont = fontSize.subscribe((size) => {
      this.terminal.options.fontSize = size;
    });
  }

  dispose(): void {
    this.stopFollowingFont();
    this.resizes.disconnect();
    this.terminal.dispose();
  }

  /** Resolves once the frame is drawn, which holds back a pane that prints faster than the page can draw. */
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

  /** Scrolls to the cursor, if the pane is too tall for the room. */
  private showCursor(): void {
    const { terminal, host } = this;
    if (this.room.cells().rows >= terminal.rows) return;
    const lowest = host.scrollHeight - host.clientHeight;
    const personIsReading = host.matches(":hover") && Math.abs(host.scrollTop - Math.min(this.followedTo, lowest)) > 1;
    if (personIsReading) return;
    const shownRows = terminal.buffer.active.cursorY + ROWS_FROM_CURSOR;
    host.scrollTop = (shownRows / terminal.rows) * host.scrollHeight - host.clientHeight;
    this.followedTo = host.scrollTop;
  }

  /** Cuts off the blank columns at the right, so that the view scrolls sideways only where there is text to see. */
  private trim(): void {
    const { buffer, cols, rows } = this.terminal;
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
    this.host.style.setProperty("--used", `${Math.ceil(used * this.room.cell().width)}px`);
  }
}
