import type { Terminal } from "@xterm/xterm";

/** An agent keeps its status in the rows below the cursor. */
const ROWS_BELOW = 4;
/** This many columns stay in view on each side of the cursor. */
const COLUMNS_BESIDE = 4;
const SHOWS_CURSOR = 25;

interface Position {
  top: number;
  left: number;
}

/** Keeps the cursor in sight in a pane that is larger than its room, unless the person has scrolled away from it. */
export class CursorFollower {
  /** A program that hides the cursor may leave it anywhere. */
  isHidden = false;
  private isAway = false;
  /** Where the view was after the last look. Any move since then is the person's. */
  private last: Position = { top: 0, left: 0 };
  private height = 0;
  private readonly screen: HTMLElement;
  private readonly resizes = new ResizeObserver(() => this.resized());
  private readonly stopped = new AbortController();

  constructor(
    private readonly terminal: Terminal,
    private readonly host: HTMLElement,
  ) {
    this.screen = host.querySelector(".xterm-screen") as HTMLElement;
    for (const element of [host, this.screen]) this.resizes.observe(element);
    host.addEventListener("scroll", () => this.noteScroll(), this.stopped);
    for (const final of ["h", "l"]) {
      terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(SHOWS_CURSOR)) this.isHidden = final === "l";
        return false;
      });
    }
  }

  stop(): void {
    this.resizes.disconnect();
    this.stopped.abort();
  }

  follow(): void {
    this.noteScroll();
    if (!this.isAway) this.show();
  }

  /** Goes back to the cursor, from wherever the person has scrolled to. */
  resume(): void {
    // Each frame is followed anyway, and reading the layout here would hold up every key.
    if (!this.isAway) return;
    this.isAway = false;
    this.show();
  }

  private get hasFocus(): boolean {
    return document.activeElement === this.terminal.textarea;
  }

  /** A room that shrinks around the focus has made way for an on-screen keyboard, so the person is about to type. */
  private resized(): void {
    const hasShrunk = this.host.offsetHeight < this.height;
    this.height = this.host.offsetHeight;
    this.noteScroll();
    if (hasShrunk && this.hasFocus) this.isAway = false;
    this.follow();
  }

  private show(): void {
    const { host } = this;
    host.scrollTo(this.wanted());
    this.last = { top: host.scrollTop, left: host.scrollLeft };
  }

  /** A person who scrolls back to the cursor is followed again. A view that has only lost content has not been scrolled. */
  private noteScroll(): void {
    const { scrollTop: top, scrollLeft: left } = this.host;
    const isHere = (other: Position): boolean => Math.abs(other.top - top) <= 1 && Math.abs(other.left - left) <= 1;
    if (!isHere(this.reachable(this.last))) this.isAway = !isHere(this.wanted());
    this.last = { top, left };
  }

  /** Returns the position that shows the cursor, with as much as fits of what came before it. */
  private wanted(): Position {
    const { terminal, host, screen } = this;
    const [{ cursorX }, row] = [terminal.buffer.active, this.row()];
    const [width, height] = [screen.offsetWidth / terminal.cols, screen.offsetHeight / terminal.rows];
    const top = Math.max(0, Math.min(row * height, (row + 1 + ROWS_BELOW) * height - host.clientHeight));
    if (this.isHidden && !this.hasFocus) return this.reachable({ top, left: host.scrollLeft });
    const least = (cursorX + 1 + COLUMNS_BESIDE) * width - host.clientWidth;
    // The starts of the lines are shown whenever the cursor leaves room for them.
    const left = least <= 0 ? 0 : Math.min((cursorX - COLUMNS_BESIDE) * width, Math.max(host.scrollLeft, least));
    return this.reachable({ top, left });
  }

  /** Codex leaves a hidden cursor far below a dialog, and the blank rows between must not push the dialog out of sight. */
  private row(): number {
    const buffer = this.terminal.buffer.active;
    const hasText = (row: number): boolean =>
      Boolean(
        buffer
          .getLine(buffer.baseY + row)
          ?.translateToString()
          .trim(),
      );
    let last = this.terminal.rows - 1;
    while (this.isHidden && last > 0 && !hasText(last)) last--;
    return Math.min(buffer.cursorY, last);
  }

  private reachable({ top, left }: Position): Position {
    const { scrollHeight, clientHeight, scrollWidth, clientWidth } = this.host;
    return { top: Math.min(top, scrollHeight - clientHeight), left: Math.min(left, scrollWidth - clientWidth) };
  }
}
