// This runs in the browser, before the page's own scripts, so that it outlasts an edit that breaks them.
import type { News } from "./live-page.ts";

const RETRY_MS = 300;

const banner = document.body.appendChild(document.createElement("pre"));
banner.style.cssText = "position:fixed;inset:auto 0 0;z-index:9999;margin:0;padding:1em;background:#600;color:#fff";
banner.hidden = true;

function tell(fault = ""): void {
  Object.assign(banner, { hidden: !fault, textContent: fault });
}
banner.onclick = () => tell();
// A ResizeObserver's report of a loop comes with no error, and is no fault.
addEventListener("error", ({ error }: ErrorEvent) => error && tell(`${error}\n${error.stack}`));
addEventListener("unhandledrejection", ({ reason }: PromiseRejectionEvent) => tell(`${reason}\n${reason?.stack}`));

function show({ scripts, sheet, fault }: News): void {
  const link = document.querySelector<HTMLLinkElement>("link[rel=stylesheet]");
  if (fault) return;
  if (scripts !== new URL(import.meta.url).search.slice(1)) location.reload();
  else if (link && sheet && link.getAttribute("href") !== sheet) link.href = sheet;
}

for (let news: News | undefined, told: string | undefined; ; ) {
  try {
    news = (await (await fetch(`/news?${news?.id}`)).json()) as News;
    // What the page threw stays until the page is loaded again.
    if (told || news.fault) tell(news.fault);
    told = news.fault;
    show(news);
  } catch {
    told = "The listener is starting again. If this stays, its error is in the terminal.";
    tell(told);
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
