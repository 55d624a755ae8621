import { type ITheme, Terminal } from "@xterm/xterm";
import type { TerminalFrame, TerminalHistory } from "../../session/terminal.ts";
import { CursorFollower } from "./cursor-follower.ts";
import { drawRows } from "./held-rows.ts";
import { emojiRanges, followCellMarks } from "./marked-cells.ts";
import type { GridSize, Room } from "./room.ts";

/** The alternate screen is never reflowed. On the normal screen, narrowing can leave every row one place too low. */
const ALTERNATE_SCREEN = "\x1b[?1049h";
const CLEAR_HISTORY = "\x1b[3J";
const [NO_MOUSE, NO_CURSOR] = ["\x1b[?1000l", "\x1b[?25l"];
/** This is more than the longest history and its screen. */
const MOST_ROWS = 12_000;
/** herdr wraps each frame in this mode, after which xterm.js redraws every row. Frames come whole, so it is ignored. */
const SYNCHRONIZED_OUTPUT = 2026;

/** An xterm.js that draws a pane's frames, in whatever room the layout gives it. */
export class XtermView {
  readonly terminal: Terminal;
  readonly follower: CursorFollower;
  /** A paused view drops its frames. */
  isPaused = false;
  /** The rows are no longer those that the last frame left, so only a full frame can be drawn. */
  isBehind = false;
  scrollsInPage = false;
  private readonly host: HTMLElement;
  private showsHistory = false;
  private isBlank = true;
  private readonly stopFollowingFont: () => void;

  constructor(
    private readonly room: Room,
    theme: ITheme,
    size: GridSize | undefined,
  ) {
    const { host, fontFamily, fontSize } = room;
    this.host = host;
    this.terminal = new Terminal({
      ...size,
      theme,
      fontFamily,
      fontSize: fontSize.peek(),
      scrollback: MOST_ROWS,
      minimumContrastRatio: 4.5,
      cursorInactiveStyle: "outline",
      // On a Mac, xterm.js forces a selection with Option, and not with Shift.
      macOptionClickForcesSelection: true,
      allowProposedApi: true,
    });
    followCellMarks(this.terminal);
    for (const final of ["h", "l"])
      this.terminal.parser.registerCsiHandler(
        { prefix: "?", final },
        (modes) => modes.join() === `${SYNCHRONIZED_OUTPUT}`,
      );
    // Once it is open, xterm.js draws every row again for each change of screen or size.
    this.hurry();
    this.terminal.write(ALTERNATE_SCREEN);
    this.terminal.open(host);
    this.terminal.registerCharacterJoiner(emojiRanges);
    this.terminal.textarea?.setAttribute("data-main-focus", "");
    // Tab stops at the pane's frame instead, since the next Shift+Tab would change an agent's permission mode.
    this.terminal.textarea?.setAttribute("tabindex", "-1");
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
  async draw({ bytes, width, height, full, scrollsInPage }: Extract<TerminalFrame, { bytes: string }>): Promise<void> {
    const { terminal } = this;
    this.isBehind = this.isPaused || (this.isBehind && !full);
    if (this.isBehind) return;
    this.scrollsInPage = scrollsInPage ?? false;
    if (width !== terminal.cols || height !== terminal.rows) terminal.resize(width, height);
    if (this.showsHistory) {
      // A change of screens ends any selection that is made before xterm.js gets to it.
      this.hurry();
      terminal.write(CLEAR_HISTORY + ALTERNATE_SCREEN);
    }
    if (this.showsHistory || this.isBlank) this.hurry();
    this.showsHistory = this.isBlank = false;
    await new Promise<void>((resolve) => terminal.write(Uint8Array.fromBase64(bytes), resolve));
    this.trim();
    this.follower.follow();
  }

  /** Pauses for longer than a click. The program loses the mouse, since it may by now show something else. */
  keepStill(): void {
    this.isPaused = true;
    if (this.terminal.modes.mouseTrackingMode === "none") return;
    this.isBehind = true;
    this.terminal.write(NO_MOUSE);
  }

  /** Shows a history in place of the frames. `place` is called before the browser paints it. */
  drawHistory({ rows, width }: TerminalHistory, place: () => void): Promise<void> {
    const { terminal } = this;
    this.keepStill();
    this.isBehind = true;
    this.showsHistory = true;
    const { cursorX, cursorY } = terminal.buffer.active;
    terminal.resize(width, terminal.rows);
    return new Promise((resolve) =>
      terminal.write(`${drawRows(rows)}${NO_CURSOR}\x1b[${cursorY + 1};${cursorX + 1}H`, () => {
        place();
        this.trim();
        resolve();
      }),
    );
  }

  /** Has xterm.js do its next write at once, as it does after input, and not in a later task. */
  private hurry(): void {
    this.terminal.input("");
  }

  /** Cuts off the blank columns at the right, so that the view scrolls sideways only to text or to the cursor. */
  private trim(): void {
    const { buffer, cols } = this.terminal;
    const cell = buffer.active.getNullCell();
    let used = this.follower.isHidden ? 0 : Math.min(buffer.active.cursorX + 1, cols);
    for (let y = 0; y < buffer.active.length; y++) {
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
