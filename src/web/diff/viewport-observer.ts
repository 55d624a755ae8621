type Listener = (entry: IntersectionObserverEntry) => void;

/** Reports when the elements in a scrolling container come near its viewport, and when they leave. */
export class ViewportObserver {
  private readonly listeners = new Map<Element, Listener>();
  private observer?: IntersectionObserver;

  /** `scroller.current` does not have to be set until the first call of `watch`. */
  constructor(private readonly scroller: { current: Element | null }) {}

  watch(element: Element, listener: Listener): () => void {
    this.observer ??= new IntersectionObserver(
      (entries) => {
        for (const entry of entries) this.listeners.get(entry.target)?.(entry);
      },
      { root: this.scroller.current, rootMargin: "800px 0px" },
    );
    this.listeners.set(element, listener);
    this.observer.observe(element);
    return () => {
      this.listeners.delete(element);
      this.observer?.unobserve(element);
    };
  }
}
