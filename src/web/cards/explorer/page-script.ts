import { keepPlace, type ReadingPlace } from "../../reading/keeper.ts";
import { elementLandmarks, type WordsMark } from "./element-landmarks.ts";

/** What the script sends. The page can send anything else too. */
export type PageMessage = { link?: unknown; page?: unknown; place?: unknown; refused?: unknown; written?: unknown };
type WindowMessage = "reload" | { place?: ReadingPlace<WordsMark> };

/** Only a previewed page itself can reload, keep its place, tell what it lacks, or hand over a link that it may not follow. */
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
    // This script comes last, too late to hear of what the browser refused before it.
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
