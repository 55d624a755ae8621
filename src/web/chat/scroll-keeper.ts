/** Closer to the end than this is at the end. */
const END_PX = 24;
/** Closer to the start than this, it is time for an older page. */
const START_PX = 600;

/** Holds a scrolling list at its end, or else by the entry at the top of the view, whatever grows around that. */
export class ScrollKeeper {
  private anchor?: { element: HTMLElement; top: number };
  private scrolled = 0;
  private hidden = false;

  constructor(
    private readonly scroller: HTMLElement,
    private readonly list: HTMLElement,
  ) {}

  get atEnd(): boolean {
    return this.anchor === undefined;
  }

  get nearStart(): boolean {
    return !this.hidden && this.scroller.scrollTop < START_PX;
  }

  /** For after any scroll, and any change of size. */
  settle(): void {
    const { scroller, anchor } = this;
    const wasHidden = this.hidden;
    this.hidden = scroller.clientHeight === 0;
    if (this.hidden) return;
    if (wasHidden) scroller.scrollTop = this.scrolled;
    if (anchor?.element.isConnected) {
      const moved = anchor.element.offsetTop - anchor.top;
      // Any write would stop a smooth scroll.
      if (moved !== 0) scroller.scrollTop += moved;
    } else if (anchor || scroller.scrollTop >= Math.min(this.scrolled, this.end()) - 1) {
      this.toEnd();
      return;
    }
    this.hold();
    if (this.end() - scroller.scrollTop < (anchor && scroller.scrollTop > this.scrolled ? END_PX : 1))
      this.anchor = undefined;
    this.scrolled = scroller.scrollTop;
  }

  /** Keeps what is in view where it is, even at the end. */
  hold(): void {
    const { scrollTop } = this.scroller;
    const entries = [...this.list.children] as HTMLElement[];
    const element = entries.findLast(({ offsetTop }) => offsetTop <= scrollTop) ?? entries[0];
    this.anchor = element && { element, top: element.offsetTop };
  }

  toEnd(): void {
    this.anchor = undefined;
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.scrolled = this.scroller.scrollTop;
  }

  private end(): number {
    return this.scroller.scrollHeight - this.scroller.clientHeight;
  }
}
