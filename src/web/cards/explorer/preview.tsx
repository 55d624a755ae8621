import type { RefObject, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { PaneRef } from "../../../session/ref.ts";
import { EmptyState } from "../../ui/empty-state.tsx";
import { IconButton } from "../../ui/icon.tsx";
import { addressOf, useGrant } from "./grant.ts";

/** For a page that does not answer, as when its own policy stops the script that the listener adds. */
const ANSWER_MS = 250;

interface Props {
  at: PaneRef;
  path: string;
  /** The address's `?query#fragment`. */
  suffix?: string;
  visible: boolean;
}

type FrameRef = RefObject<HTMLIFrameElement | null>;

/** An HTML file with the assets beside it, which follows changes to both. */
export function Preview({ at, path, suffix = "", visible }: Props): VNode {
  const { grant, changes, fault } = useGrant({ machine: at.machine, path }, "page", visible);
  const frame = useRef<HTMLIFrameElement>(null);
  const loads = useReload(frame, changes);
  useKeptScroll(frame, path + suffix);
  const [offered, dismiss] = useOfferedLink(frame);
  if (fault) {
    return (
      <EmptyState title="This page cannot be shown">
        <p>{fault}</p>
      </EmptyState>
    );
  }
  return (
    <div class="preview">
      {grant && (
        <iframe
          key={`${loads} ${grant.base}${suffix}`}
          ref={frame}
          title="Preview"
          sandbox="allow-scripts"
          srcdoc={fence(grant.base, addressOf(grant) + suffix)}
        />
      )}
      {offered && (
        <div class="banner" role="status">
          <span class="name">{offered}</span>
          <a class="button" href={offered} target="_blank" rel="noreferrer" onClick={dismiss}>
            Open in a tab
          </a>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}

/** A frame may go wherever its parent's policy allows. The window's allows any site, so this parent comes between. */
function fence(base: string, address: string): string {
  const source = address.replace(/[&"]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="frame-src ${base}">
<iframe title="Page" sandbox="allow-scripts" src="${source}" style="position:fixed;inset:0;width:100%;height:100%;border:0"></iframe>`;
}

function pageIn({ current }: FrameRef): Window | undefined {
  return current?.contentWindow?.length ? current.contentWindow[0] : undefined;
}

/** Asks the page to reload, wherever its links have led. Gives how often it has had to be loaded anew instead. */
function useReload(frame: FrameRef, changes: ReadonlyMap<string, number>): number {
  const [loads, setLoads] = useState(0);
  useEffect(() => {
    if (changes.size === 0) return;
    const { port1, port2 } = new MessageChannel();
    const timer = setTimeout(() => setLoads((count) => count + 1), ANSWER_MS);
    port1.onmessage = () => clearTimeout(timer);
    pageIn(frame)?.postMessage("reload", "*", [port2]);
    return () => {
      clearTimeout(timer);
      port1.close();
    };
  }, [changes]);
  return loads;
}

/** What the script that the listener adds sends. The page can send anything else too. */
type PreviewMessage = { link?: unknown; page?: unknown; left?: unknown; top?: unknown };

function usePreviewMessages(frame: FrameRef, hear: (word: PreviewMessage) => void, inputs: readonly unknown[]): void {
  useEffect(() => {
    function filter({ source, data }: MessageEvent<PreviewMessage | null>): void {
      if (data && source && source === pageIn(frame)) hear(data);
    }
    addEventListener("message", filter);
    return () => removeEventListener("message", filter);
  }, inputs);
}

/** A browser does not restore the scroll position of a sandboxed page. */
function useKeptScroll(frame: FrameRef, address: string): void {
  let last: PreviewMessage | undefined;
  function hear(word: PreviewMessage): void {
    if (word.top !== undefined) last = word;
    else if (last && word.page === last.page) pageIn(frame)?.postMessage({ left: last.left, top: last.top }, "*");
  }
  usePreviewMessages(frame, hear, [address]);
}

/** The page can offer any address at any time, so only the person's click opens it. */
function useOfferedLink(frame: FrameRef): [string | undefined, () => void] {
  const [offered, setOffered] = useState<string>();
  function hear({ link }: PreviewMessage): void {
    const url = typeof link === "string" ? URL.parse(link) : null;
    if (url?.protocol === "http:" || url?.protocol === "https:") setOffered(url.href);
  }
  usePreviewMessages(frame, hear, []);
  return [offered, () => setOffered(undefined)];
}
