/** Some words that were in view. */
export interface Landmark {
  words: string;
  /** What followed them, and where they were in the text. These tell them from the same words elsewhere. */
  after?: string;
  index: number;
  tag?: string;
  /** How far below the top of the view they began, and how tall they were. */
  gap: number;
  height: number;
}

export interface ReadingPlace {
  /** The first that is still there counts. With none, `top` does. */
  landmarks: Landmark[];
  /** What has come to be at `top` since the landmarks went. They may yet come back. */
  standIns?: Landmark[];
  top: number;
  left: number;
}

/** How one sort of view is read. Distances are from the top of the view. */
export interface Landmarks {
  inView(scroller: Element): Landmark[];
  find(scroller: Element, landmark: Landmark): Pick<Landmark, "gap" | "height"> | undefined;
}

export interface PlaceKeeping {
  /** Holds the element that scrolls, which may come and go. */
  root: Node;
  scroller(): Element | null;
  landmarks?: Landmarks;
  place?: ReadingPlace;
  moved(place: ReadingPlace): void;
  signal: AbortSignal;
}

/**
 * The place is where the person last scrolled to. Whatever else changes, be it the text or the width, the view goes back
 * there as soon as it can. Gives a way to take the present view for the place.
 *
 * Its source also runs inside a previewed page, so it may use nothing from outside itself.
 */
export function keepPlace({ root, scroller, landmarks, place, moved, signal }: PlaceKeeping): () => void {
  /** How the view was left. It is `short` if the text did not reach as far as the place. */
  let last: { view: Element; top: number; left: number; short: boolean } | undefined;
  const sizes = new ResizeObserver(check);
  const sized = new WeakSet<Element>();

  function note(view: Element): void {
    const { scrollTop: top, scrollLeft: left } = view;
    place = { top, left, landmarks: (top > 0 && landmarks?.inView(view)) || [] };
    last = { view, top, left, short: false };
    moved(place);
  }

  function topOf(view: Element, marks: readonly Landmark[]): number | undefined {
    for (const mark of marks) {
      const found = landmarks?.find(view, mark);
      // A paragraph that is partly above the view keeps that share of itself there.
      if (found) return view.scrollTop + found.gap - mark.gap * (mark.gap < 0 ? found.height / mark.height : 1);
    }
    return undefined;
  }

  function check(): void {
    const view = scroller();
    for (const part of view ? [view, ...view.children] : []) {
      if (!sized.has(part)) sizes.observe(part);
      sized.add(part);
    }
    if (view !== last?.view || !view?.clientHeight) last = undefined;
    if (!view?.clientHeight) return;
    // The browser's own anchoring would pass for the person's scrolling.
    (view as HTMLElement).style.overflowAnchor = "none";
    const end = view.scrollHeight - view.clientHeight;
    const pushed = last && view.scrollTop >= end - 1 && (last.short || view.scrollTop < last.top);
    const slid = last && view.scrollLeft !== last.left && view.scrollWidth > view.clientWidth && !last.short;
    const scrolled = slid || (last && !pushed && view.scrollTop !== last.top);
    if (!place || scrolled) note(view);
    else restore(view, place, end);
  }

  function restore(view: Element, wanted: ReadingPlace, end: number): void {
    const found = topOf(view, [...wanted.landmarks, ...(wanted.standIns ?? [])]);
    const top = found ?? wanted.top;
    if (Math.abs(top - view.scrollTop) >= 1 || wanted.left !== view.scrollLeft)
      view.scrollTo({ top, left: wanted.left, behavior: "instant" });
    last = { view, top: view.scrollTop, left: view.scrollLeft, short: top > end + 1 };
    if (found !== undefined || last.short || top === 0 || !landmarks) return;
    place = { ...wanted, standIns: landmarks.inView(view) };
    moved(place);
  }

  const contents = new MutationObserver(check);
  contents.observe(root, { childList: true, characterData: true, subtree: true });
  root.addEventListener("scroll", check, { capture: true, passive: true, signal });
  signal.addEventListener("abort", () => {
    contents.disconnect();
    sizes.disconnect();
  });
  check();
  return () => last && note(last.view);
}
