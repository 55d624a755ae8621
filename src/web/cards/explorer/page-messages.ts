import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import type { ReadingPlace } from "../../reading/keeper.ts";
import { storedPlace, storePlace } from "../../reading/stored-place.ts";
import type { PageMessage } from "./page-script.ts";

/** How long to wait for a page's reply. A missing page never replies, nor does one whose policy blocks our script. */
const ANSWER_MS = 250;
/** A previewed page is untrusted, so what it can send is limited. */
const [MAX_MESSAGE_LENGTH, MAX_PAGES, MAX_REFUSALS] = [4000, 100, 20];

export type FrameRef = RefObject<HTMLIFrameElement | null>;

function pageIn({ current }: FrameRef): Window | undefined {
  return current?.contentWindow?.length ? current.contentWindow[0] : undefined;
}

function usePageMessages(frame: FrameRef, hear: (message: PageMessage) => void, inputs: readonly unknown[]): void {
  useLayoutEffect(() => {
    function filter({ source, data }: MessageEvent<PageMessage | null>): void {
      if (data && source && source === pageIn(frame) && JSON.stringify(data).length <= MAX_MESSAGE_LENGTH) hear(data);
    }
    addEventListener("message", filter);
    return () => removeEventListener("message", filter);
  }, inputs);
}

/** Asks the frame's current page to reload when files change. If it does not reply, returns the page to load afresh. */
export function useReload(frame: FrameRef, changes: ReadonlyMap<string, number>): { loads: number; page?: string } {
  const [anew, setAnew] = useState<{ loads: number; page?: string }>({ loads: 0 });
  const [shown] = useState<{ page?: string }>({});
  usePageMessages(frame, ({ page }) => typeof page === "string" && Object.assign(shown, { page }), []);
  useEffect(() => {
    if (changes.size === 0) return;
    const { port1, port2 } = new MessageChannel();
    const timer = setTimeout(() => setAnew(({ loads }) => ({ ...shown, loads: loads + 1 })), ANSWER_MS);
    port1.onmessage = () => clearTimeout(timer);
    pageIn(frame)?.postMessage("reload", "*", [port2]);
    return () => {
      clearTimeout(timer);
      port1.close();
    };
  }, [changes]);
  return anew;
}

/** A sandboxed page has no storage, so the window stores its reading place, and only ever sends that place back. */
export function usePagePlaces(frame: FrameRef, name: string): void {
  const pages = new Set<string>();
  function hear({ page, place }: PageMessage): void {
    if (typeof page !== "string") return;
    if (!place) pageIn(frame)?.postMessage({ place: storedPlace(`${name} ${page}`) }, "*");
    else if (pages.has(page) || pages.size < MAX_PAGES) {
      pages.add(page);
      storePlace(`${name} ${page}`, place as ReadingPlace);
    }
  }
  usePageMessages(frame, hear, [name]);
}

/** Returns the addresses that the browser did not let the page load, as the page wrote them. */
export function useRefusals(frame: FrameRef): string[] {
  const [refusals, setRefusals] = useState<ReadonlyMap<unknown, string>>(new Map());
  function hear({ page, place, refused, written }: PageMessage): void {
    if (page !== undefined && !place) setRefusals(new Map());
    if (typeof written !== "string") return;
    setRefusals((all) => (all.has(refused) || all.size >= MAX_REFUSALS ? all : new Map(all).set(refused, written)));
  }
  usePageMessages(frame, hear, []);
  return [...refusals.values()];
}

/** The page can offer any address at any time, so only the person's click opens it. */
export function useOfferedLink(frame: FrameRef): [string | undefined, () => void] {
  const [offered, setOffered] = useState<string>();
  function hear({ link }: PageMessage): void {
    const url = typeof link === "string" ? URL.parse(link) : null;
    if (url?.protocol === "http:" || url?.protocol === "https:") setOffered(url.href);
  }
  usePageMessages(frame, hear, []);
  return [offered, () => setOffered(undefined)];
}
