import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { CursorFollower } from "./cursor-follower.ts";
import type { Room } from "./room.ts";

/** The alternate screen is never reflowed. On the normal screen, narrowing can leave every row one place too low. */
const ALTERNATE_SCREEN = "\x1b[?1049h";
/** herdr wraps each frame in this mode, after which xterm.js redraws every row. Frames come whole, so it is ignored. */
const SYNCHRONIZED_OUTPUT = 2026;

/** An xterm.js that draws a pane's frames, in whatever room the layout gives it. */
export class XtermView {
  readonly terminal: Terminal;
  readonly follower: CursorFollower;
  private readonly host: HTMLElement;
  private readonly stopFollowingFont: () => void;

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
    // Tab stops at the pane's frame instead, since the next Shift+Tab would change an agent's permission mode.
    this.terminal.textarea?.setAttribute("tabindex", "-1");
    this.terminal.write(ALTERNATE_SCREEN);
    this.follower = new CursorFollower(this.terminal, host);
    this.stopFollowingFont = fontSize.subscribe((size) => {
      this.terminal.options.fontSize = size;
    });
  }

  dispose(): void {
    this.stopFollowingFont();
    this.follower.stop();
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
    this.follower.follow();
  }

  /** Cuts off the blank columns at the right, so that the view scrolls sideways only to text or to the cursor. */
  private trim(): void {
    const { buffer, cols, rows } = this.terminal;
    const cell = buffer.active.getNullCell();
    let used = this.follower.isHidden ? 0 : Math.min(buffer.active.cursorX + 1, cols);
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
