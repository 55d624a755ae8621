import { keepPlace, type ReadingPlace } from "../../reading/keeper.ts";
import { elementLandmarks, type WordsMark } from "./element-landmarks.ts";

/** A message from the script. Its fields are `unknown`, because the page can send anything. */
export type PageMessage = { link?: unknown; page?: unknown; place?: unknown; refused?: unknown; written?: unknown };
type WindowMessage = "reload" | { place?: ReadingPlace<WordsMark> };

/** Runs in a previewed page, since only that page can reload itself, keep its place, or report refusals and links. */
export const PAGE_SCRIPT = `(${runInPage})(${keepPlace}, ${elementLandmarks})`;

function runInPage(keep: typeof keepPlace, landmarks: typeof elementLandmarks): void {
  const tell = (message: PageMessage): void => top?.postMessage(message, "*");
  const parts = location.href.split(/[?#]/)[0]?.split("/") ?? [];
  const [base, page] = [`${parts.slice(0, 5).join("/")}/`, parts.slice(5).join("/")];

  addEventListener("message", ({ data, source, ports }: MessageEvent<WindowMessage>) => {
    if (source !== top) return;
    if (data === "reload") {
      ports[0]?.postMessage("");
      return location.reload();
    }
    const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    keep({
      root: document,
      scroller: () => document.scrollingElement,
      landmarks: landmarks(),
      place: location.hash && arrival?.type === "navigate" ? undefined : data.place,
      noted: (place) => tell({ page, place }),
    });
  });
  addEventListener("load", () => {
    tell({ page });
    // This script runs last, so it misses the events for what the browser refused earlier.
    for (const element of document.querySelectorAll("link[rel~=stylesheet][href], [src]")) {
      const written = element.getAttribute("src") ?? element.getAttribute("href") ?? "";
      const refused = URL.parse(written, document.baseURI)?.href ?? "";
      if (/^https?:/.test(refused) && !refused.startsWith(base)) tell({ refused, written });
    }
  });
  document.addEventListener("securitypolicyviolation", ({ blockedURI: refused }) => {
    if (/^(http|ws)s?:/.test(refused)) tell({ refused, written: refused.replace(base, "") });
  });
  addEventListener("click", (event) => {
    const link = (event.target as Element).closest?.<HTMLAnchorElement>("a[href]");
    if (!link || event.defaultPrevented || !/^https?:$/.test(link.protocol) || link.href.startsWith(base)) return;
    event.preventDefault();
    tell(
      link.host === location.host ? { refused: link.href, written: link.getAttribute("href") } : { link: link.href },
    );
  });
}
