/** Closer to the end than this is at the end. */
const END_PX = 24;
/** Closer to the start than this, it is time for an older page. */
const START_PX = 600;

/** The entry at the top of the view, and how far into it the view begins. */
export interface ReadingPlace {
  id: string;
  offset: number;
}

/** Holds a scrolling list at its end, or else by the entry at the top of the view, whatever grows around that. */
export class ScrollKeeper {
  private anchor?: { element: HTMLElement; top: number };
  /** A place whose entry is not drawn, and may be on an older page. */
  private sought?: ReadingPlace;
  private scrolled = 0;
  private hidden = false;

  constructor(
    private readonly scroller: HTMLElement,
    private readonly list: HTMLElement,
    start?: ReadingPlace,
  ) {
    this.sought = start;
  }

  /** Undefined at the end. */
  get place(): ReadingPlace | undefined {
    const { anchor } = this;
    return anchor ? { id: anchor.element.dataset.id ?? "", offset: this.scrolled - anchor.top } : this.sought;
  }

  get wantsOlder(): boolean {
    return !this.hidden && (this.sought !== undefined || this.scroller.scrollTop < START_PX);
  }

  /** For after any scroll, and any change of size. */
  settle(hasOlder: boolean): void {
    const { scroller } = this;
    const wasHidden = this.hidden;
    this.hidden = scroller.clientHeight === 0;
    if (this.hidden) return;
    if (wasHidden) scroller.scrollTop = this.scrolled;
    if (this.anchor?.element.isConnected === false) [this.sought, this.anchor] = [this.place, undefined];
    if (this.sought) this.seek(this.sought, hasOlder);
    else this.follow();
  }

  /** Keeps what is in view where it is, even at the end. */
  hold(): void {
    const { scrollTop } = this.scroller;
    const entries = this.entries();
    const element = entries.findLast(({ offsetTop }) => offsetTop <= scrollTop) ?? entries[0];
    this.anchor = element && { element, top: element.offsetTop };
    this.sought = undefined;
    this.scrolled = scrollTop;
  }

  toEnd(): void {
    this.anchor = this.sought = undefined;
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.scrolled = this.scroller.scrollTop;
  }

  private seek({ id, offset }: ReadingPlace, hasOlder: boolean): void {
    const element = this.entries().find(({ dataset }) => dataset.id === id);
    if (element) {
      this.scroller.scrollTop = element.offsetTop + offset;
      this.hold();
    } else if (!hasOlder) this.toEnd();
  }

  private follow(): void {
    const { scroller, anchor, scrolled } = this;
    const end = scroller.scrollHeight - scroller.clientHeight;
    if (anchor) {
      const moved = anchor.element.offsetTop - anchor.top;
      // Any write would stop a smooth scroll.
      if (moved !== 0) scroller.scrollTop += moved;
    } else if (scroller.scrollTop >= Math.min(scrolled, end) - 1) {
      this.toEnd();
      return;
    }
    this.hold();
    if (end - scroller.scrollTop < (anchor && scroller.scrollTop > scrolled ? END_PX : 1)) this.anchor = undefined;
  }

  private entries(): HTMLElement[] {
    return [...this.list.children] as HTMLElement[];
  }
}
