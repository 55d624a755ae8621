import { signal } from "@preact/signals";
import type { HistoryRow, TerminalHistory } from "../../session/terminal.ts";
import { Drag } from "./drag.ts";
import { aroundScreen, rowsBefore } from "./held-rows.ts";
import { DOUBLE_CLICK_MS } from "./mouse.ts";
import { seenRows } from "./seen-rows.ts";
import { selectsOnlyBlanks } from "./selected-text.ts";
import type { XtermView } from "./xterm-view.ts";

/** The rows that each reading asks for. The first is short, so that it is there by the time that the person needs it. */
const READINGS = [1000, 4000, 10_000];

export interface ScrollbackSource {
  read(rows: number, signal: AbortSignal): AsyncIterable<TerminalHistory>;
  /** Asks for a frame that draws the whole screen. */
  redraw(): void;
  /** Whether a click may be for the pane's program, whose answer must then be drawn at once. */
  offersClicks(): boolean;
  refuse(reason: unknown): void;
}

/** What is known during one pause. */
interface Held {
  stop: AbortController;
  /** The readings that may still bring more rows. */
  readings: number[];
  reading?: Promise<void>;
  rows?: HistoryRow[];
  /** The first row of the screen that was in view when the pause began. */
  home: number;
  /** The rows that the person has asked to go up, beyond those that have been read. */
  owed: number;
}

/**
 * Holds a terminal still while the person selects text or looks at its history. Frames paint over the same rows and do
 * not say which rows wrap, so xterm.js is given a copy of the pane's history, in which it scrolls and selects by itself.
 */
export class Scrollback {
  /** Why the terminal does not show the latest output. */
  readonly reason = signal<"scrolled" | "selected" | undefined>(undefined);
  private readonly drag: Drag;
  private held?: Held;
  private clicked?: ReturnType<typeof setTimeout>;
  private isDrawing = false;

  constructor(
    private readonly view: XtermView,
    host: HTMLElement,
    private readonly source: ScrollbackSource,
    gone: AbortSignal,
  ) {
    const { terminal } = view;
    const events = { pressed: () => this.pause(), moved: () => this.review(), released: () => this.released() };
    this.drag = new Drag(terminal, host, events, gone);
    terminal.onSelectionChange(() => this.review());
    terminal.onScroll(() => {
      if (!this.isDrawing) this.drag.forget();
      this.review();
    });
    terminal.textarea?.addEventListener("blur", ({ relatedTarget }) => {
      // A selection outlasts a visit to another program or to the browser's menu, where it may be copied.
      // It outlasts a lost link too, or else the Ctrl+C that was meant to copy it would interrupt the program.
      const isCutOff = !relatedTarget && host.closest("[inert], [hidden]");
      if (document.hasFocus() && !isCutOff) terminal.clearSelection();
    });
    gone.addEventListener("abort", () => {
      this.held?.stop.abort();
      this.held = undefined;
      clearTimeout(this.clicked);
    });
  }

  /** The reading that is under way, after which the selection's wrapped rows are joined. */
  get reading(): Promise<void> | undefined {
    return this.held?.reading;
  }

  /** Scrolls by a number of rows, which is negative toward the past. */
  scroll(lines: number): void {
    if (!this.held && lines > 0) return;
    const { terminal } = this.view;
    const held = this.hold();
    const above = held.rows && !this.isDrawing ? terminal.buffer.active.viewportY : 0;
    held.owed = Math.max(held.owed - lines - above, 0);
    if (held.rows && !this.isDrawing) terminal.scrollLines(lines);
    this.review();
  }

  /** Goes back to the latest output. */
  resume(): void {
    const { held, view } = this;
    if (!held) return;
    this.held = undefined;
    held.stop.abort();
    this.endClick();
    this.reason.value = undefined;
    this.drag.forget();
    this.drag.canExtend = false;
    view.terminal.clearSelection();
    view.terminal.scrollToBottom();
    view.isPaused = false;
    if (view.isBehind) this.source.redraw();
  }

  private hold(): Held {
    this.held ??= { stop: new AbortController(), readings: [...READINGS], home: 0, owed: 0 };
    return this.held;
  }

  private pause(): void {
    this.endClick();
    this.hold();
    this.view.isPaused = true;
  }

  /** The text stays where it is until a second click could no longer make a double click. */
  private released(): void {
    const lingers = !this.source.offersClicks();
    this.clicked = setTimeout(
      () => {
        this.endClick();
        this.review();
      },
      lingers ? DOUBLE_CLICK_MS : 0,
    );
    this.review();
  }

  private endClick(): void {
    clearTimeout(this.clicked);
    this.clicked = undefined;
  }

  /** Pauses, reads more or resumes, as the selection and the scroll position now require. */
  private review(): void {
    if (this.isDrawing) return;
    const { terminal } = this.view;
    // A selection with no text would pause the view, and would make Ctrl+C empty the clipboard.
    if (!this.drag.isDown && selectsOnlyBlanks(terminal)) terminal.clearSelection();
    const selects = terminal.hasSelection();
    if (!(this.held || selects)) return;
    const held = this.hold();
    if (selects && !held.rows) this.view.keepStill();
    const { viewportY } = terminal.buffer.active;
    const isScrolled = held.rows !== undefined && viewportY < held.home;
    const needsRows = held.rows ? isScrolled && viewportY < terminal.rows : selects;
    if ((needsRows || held.owed > 0) && !held.reading) this.read(held);
    this.reason.value = isScrolled ? "scrolled" : selects ? "selected" : undefined;
    if (!held.reading) held.owed = 0;
    if (!selects && !isScrolled && held.owed === 0 && !this.drag.isDown && !this.clicked) this.resume();
  }

  private read(held: Held): void {
    const count = held.readings.shift();
    if (!count) return;
    held.reading = Array.fromAsync(this.source.read(count, held.stop.signal))
      .then(async (parts) => {
        const rows = parts.flatMap((part) => part.rows);
        if (rows.length < count) held.readings = [];
        if (held !== this.held) return;
        if (held.rows) await this.takeEarlier(held, held.rows, rows);
        else await this.takeFirst(held, { rows, width: parts[0]?.width ?? 1 });
      })
      .catch((error: unknown) => {
        held.readings = [];
        if (held === this.held) this.source.refuse(error);
      })
      .finally(() => {
        held.reading = undefined;
        if (held === this.held) this.review();
      });
  }

  private async takeEarlier(held: Held, rows: HistoryRow[], history: HistoryRow[]): Promise<void> {
    const { cols, buffer } = this.view.terminal;
    const before = rowsBefore(rows, history);
    const shift = before.length;
    held.home += shift;
    if (shift > 0)
      await this.draw(held, { rows: [...before, ...rows], width: cols }, shift, buffer.active.viewportY + shift);
  }

  private async takeFirst(held: Held, history: TerminalHistory): Promise<void> {
    const { terminal } = this.view;
    const seen = seenRows(terminal);
    const isTouched = terminal.hasSelection() || this.drag.isDown;
    // With nothing selected, a screen that has changed beyond recognition can give way to the newer one.
    const newest = isTouched
      ? undefined
      : { rows: history.rows, top: Math.max(history.rows.length - terminal.rows, 0) };
    const found = aroundScreen(seen.rows, history.rows, history.width > terminal.cols) ?? newest;
    if (!found || (found.top === 0 && !isTouched)) return;
    // A pane that herdr draws wider than it is gets its own width, at which a word goes on across a wrap.
    const least = found.rows.some((row) => row.wraps) ? seen.width : terminal.cols;
    const shift = found.top - terminal.buffer.active.viewportY;
    held.home = found.top;
    await this.draw(held, { rows: found.rows, width: Math.max(history.width, least) }, shift, found.top);
  }

  /** Shows the rows from `top`. What was in xterm.js is `shift` rows further down in them, and stays selected. */
  private async draw(held: Held, history: TerminalHistory, shift: number, top: number): Promise<void> {
    const { terminal } = this.view;
    const selected = terminal.getSelectionPosition();
    const isTouched = selected !== undefined || this.drag.isDown;
    held.rows = history.rows;
    this.isDrawing = true;
    await this.view.drawHistory(history, () => {
      if (held === this.held) {
        terminal.scrollToLine(top);
        if ((isTouched || this.drag.isDown) && !this.drag.repeat(shift) && selected) {
          const { start, end } = selected;
          terminal.select(start.x, start.y + shift, (end.y - start.y) * terminal.cols + end.x - start.x);
        }
        const lines = Math.min(held.owed, top);
        held.owed -= lines;
        terminal.scrollLines(-lines);
        this.drag.forget();
        this.drag.canExtend &&= this.drag.isDown || terminal.hasSelection();
      }
      this.isDrawing = false;
    });
  }
}
