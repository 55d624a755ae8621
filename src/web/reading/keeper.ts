/** The person's position in a view. A view that follows its end has no place while it is at the end. */
export interface ReadingPlace<Mark = unknown> {
  /** Marks for the content at the top of the view. The first mark that still exists is used. */
  landmarks: Mark[];
  /** Marks for the content that was at `top` after the landmarks vanished. The landmarks may yet come back. */
  standIns?: Mark[];
  top: number;
  left: number;
}

/** How one sort of view marks its content and finds it again. A mark is stored as JSON. */
export interface Landmarks<Mark> {
  /** Returns marks for the content at the top of the view. */
  inView(view: Element): Mark[];
  /** Returns how many pixels too low the mark now is, or undefined if the mark is not in the view. */
  drift(view: Element, mark: Mark): number | undefined;
  /**
   * Says whether more content is coming, when no landmark is found. If none is, the place is given up. A view that
   * cannot tell, such as a file's, omits this method. It never gives a place up, and keeps its distance from the top.
   */
  awaitMore?(): boolean;
  followsEnd?: boolean;
  /** Leaves height changes during a scroll to the browser's anchoring, since a script upsets a smooth scroll. */
  browserAnchors?: boolean;
}

export interface PlaceKeeping<Mark> {
  /** The element that scrolls, or an ancestor of it if `scroller` is given. That scroller may come and go. */
  root: Node;
  scroller?(): Element | null;
  /** Finds what shares the view's room, and so can make it grow and shrink again between two frames. */
  neighbour?(): Node | null | undefined;
  landmarks?: Landmarks<Mark>;
  place?: ReadingPlace<Mark>;
  noted?(place: ReadingPlace<Mark> | undefined): void;
}

export interface PlaceKeeper<Mark> {
  /** Checks the view again. Any scroll, and any change of its contents or size, does so already. */
  check(): void;
  /** Makes the current position the place, even at the end of the view. */
  hold(): void;
  /** With no place, a view that follows its end goes there. */
  goTo(place?: ReadingPlace<Mark>): void;
  stop(): void;
}

/**
 * Keeps a view at the place that the person last scrolled to. When the text, the width or anything else changes, the
 * view goes back there as soon as it can.
 *
 * This function's source also runs inside a previewed page, so it may use nothing from outside itself.
 */
export function keepPlace<Mark>(keeping: PlaceKeeping<Mark>): PlaceKeeper<Mark> {
  const { root, scroller = () => root as Element, landmarks, noted } = keeping;
  const neighbour = keeping.neighbour?.();
  const { awaitMore, followsEnd, browserAnchors } = landmarks ?? {};
  /** A person who scrolls down to within this many pixels of the end has reached it. */
  const nearEnd = 24;
  let { place } = keeping;
  /** The view's state after the last check. `short` means that its content did not reach as far as the place. */
  let last: { view: Element; top: number; left: number; width: number; short: boolean } | undefined;
  const sizes = new ResizeObserver(check);
  const sized = new WeakSet<Element>();
  const endOf = (view: Element): number => view.scrollHeight - view.clientHeight;

  function leave(view: Element, short = false): void {
    last = { view, top: view.scrollTop, left: view.scrollLeft, width: view.clientWidth, short };
  }

  /** Records the view's place. A view that follows its end has none within `reach` pixels of that end. */
  function note(view: Element, reach = 1): void {
    const { scrollTop: top, scrollLeft: left } = view;
    if (followsEnd && endOf(view) - top < reach) place = undefined;
    // At its very top a view takes no landmarks, so it shows what is added above, unless it follows its end.
    else place = { top, left, landmarks: ((top > 0 || followsEnd) && landmarks?.inView(view)) || [] };
    leave(view);
    noted?.(place);
  }

  /** Any move since the last check is the person's, unless a change in the content's length forced it. */
  function personScrolled(view: Element): boolean {
    if (!last) return false;
    // The browser's anchoring scrolls for the person, but may hold the wrong line when lines wrap anew.
    if (browserAnchors && !last.short) return view.clientWidth === last.width;
    const pushed = view.scrollTop >= endOf(view) - 1 && (last.short || view.scrollTop < last.top);
    const slid = view.scrollLeft !== last.left && view.scrollWidth > view.clientWidth && !last.short;
    return slid || (!pushed && view.scrollTop !== last.top);
  }

  function check(): void {
    const view = scroller();
    // Where the browser anchors, it follows the children's heights itself, and a diff can have thousands of them.
    for (const part of view ? [view, ...(browserAnchors ? [] : view.children)] : []) {
      if (!sized.has(part)) sizes.observe(part);
      sized.add(part);
    }
    if (view !== last?.view || !view?.clientHeight) last = undefined;
    if (!view?.clientHeight) return;
    // The browser's own anchoring would pass for the person's scrolling.
    if (!browserAnchors) (view as HTMLElement).style.overflowAnchor = "none";
    if (last && personScrolled(view)) note(view, view.scrollTop > last.top ? nearEnd : 1);
    else if (!place || !restore(view, place)) {
      if (followsEnd) view.scrollTop = view.scrollHeight;
      note(view, nearEnd);
    }
  }

  /** Returns false if the place is given up. */
  function restore(view: Element, wanted: ReadingPlace<Mark>): boolean {
    let drift: number | undefined;
    for (const mark of [...wanted.landmarks, ...(wanted.standIns ?? [])]) drift ??= landmarks?.drift(view, mark);
    if (awaitMore && drift === undefined) {
      leave(view, true);
      return awaitMore();
    }
    const top = drift === undefined ? wanted.top : view.scrollTop + drift;
    if (Math.abs(top - view.scrollTop) >= 1 || wanted.left !== view.scrollLeft)
      view.scrollTo({ top, left: wanted.left, behavior: "instant" });
    leave(view, top > endOf(view) + 1);
    if (awaitMore) note(view);
    else if (drift === undefined && !last?.short && top > 0 && landmarks) {
      place = { ...wanted, standIns: landmarks.inView(view) };
      noted?.(place);
    }
    return true;
  }

  const contents = new MutationObserver((changes) => {
    // A view that has grown for a moment was pushed up from its end, which would pass for the person's scrolling.
    if (!place && changes.some(({ target }) => neighbour?.contains(target))) last = undefined;
    check();
  });
  for (const node of neighbour ? [root, neighbour] : [root])
    contents.observe(node, { childList: true, characterData: true, subtree: true });
  root.addEventListener("scroll", check, true);
  check();
  return {
    check,
    hold: () => last && note(last.view, Number.NEGATIVE_INFINITY),
    goTo(wanted) {
      [place, last] = [wanted, undefined];
      check();
    },
    stop() {
      contents.disconnect();
      sizes.disconnect();
      root.removeEventListener("scroll", check, true);
    },
  };
}
