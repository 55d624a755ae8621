type Listener = (entry: IntersectionObserverEntry) => void;

/** Once a frame has been given this many pixels of elements to draw, it is given only those that are in view. */
const FRAME_PIXELS = 400;

/**
 * Reports when the elements in a scrolling container come near its viewport, and when they leave. A jump brings many
 * near at once, so those that are still out of view are reported over the next frames, nearest first.
 */
export class ViewportObserver {
  private readonly listeners = new Map<Element, Listener>();
  private readonly unreported = new Map<Element, IntersectionObserverEntry>();
  private observer?: IntersectionObserver;
  private frame = 0;

  /** `scroller.current` does not have to be set until the first call of `watch`. */
  constructor(private readonly scroller: { current: Element | null }) {}

  watch(element: Element, listener: Listener): () => void {
    this.observer ??= new IntersectionObserver((entries) => this.receive(entries), {
      root: this.scroller.current,
      rootMargin: "800px 0px",
    });
    this.listeners.set(element, listener);
    this.observer.observe(element);
    return () => {
      this.listeners.delete(element);
      this.unreported.delete(element);
      this.observer?.unobserve(element);
    };
  }

  private receive(entries: readonly IntersectionObserverEntry[]): void {
    for (const entry of entries) {
      if (entry.isIntersecting) this.unreported.set(entry.target, entry);
      // An element that is hidden has not left. It stays drawn, so that the view is the same when it is shown again.
      else if (entry.boundingClientRect.width === 0) this.unreported.delete(entry.target);
      else this.report(entry);
    }
    this.reportNearest(0);
  }

  private reportNearest(pixels: number): void {
    cancelAnimationFrame(this.frame);
    if (this.unreported.size === 0) return;
    const view = this.scroller.current?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
    const waiting = [...this.unreported.values()].map((entry) => {
      const { top, bottom, height } = entry.target.getBoundingClientRect();
      return { entry, height, distance: Math.max(top - view.bottom, view.top - bottom) };
    });
    let room = pixels;
    for (const { entry, height, distance } of waiting.sort((a, b) => a.distance - b.distance)) {
      if (distance > 0 && room <= 0) break;
      room -= height;
      this.report(entry);
    }
    if (this.unreported.size > 0) this.frame = requestAnimationFrame(() => this.reportNearest(FRAME_PIXELS));
  }

  private report(entry: IntersectionObserverEntry): void {
    this.unreported.delete(entry.target);
    this.listeners.get(entry.target)?.(entry);
  }
}
