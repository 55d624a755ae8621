// This runs in the browser, apart from the page's own scripts, so that it outlasts an edit that breaks them.
import type { News } from "./live-page.ts";

const RETRY_MS = 300;

const banner = document.body.appendChild(document.createElement("pre"));
banner.style.cssText = "position:fixed;inset:auto 0 0;z-index:9999;margin:0;padding:1em;background:#600;color:#fff";
banner.hidden = true;

function show({ scripts, sheet, fault }: News): void {
  Object.assign(banner, { hidden: !fault, textContent: fault ?? "" });
  const link = document.querySelector<HTMLLinkElement>("link[rel=stylesheet]");
  if (fault) return;
  if (scripts !== new URL(import.meta.url).search.slice(1)) location.reload();
  else if (link && sheet && link.getAttribute("href") !== sheet) link.href = sheet;
}

for (let news: News | undefined; ; ) {
  try {
    news = (await (await fetch(`/news?${news?.id}`)).json()) as News;
    show(news);
  } catch {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
