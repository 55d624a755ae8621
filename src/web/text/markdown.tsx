import { type Context, createContext, type VNode } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../protocol/errors.ts";
import { parseFileLine } from "../../text/file-line.ts";
import { pathAndAnchor } from "./address.ts";
import { Article, type DrawnText } from "./article.ts";
import { offerCodeCopies } from "./code-copies.tsx";
import "./markdown.css";

/** Resolves the paths in a text. Each path is passed as the text has it, but decoded. */
export interface PathResolver {
  /** Returns undefined while the image has no address. */
  imageAddress(path: string): string | undefined;
  /** Whether the path leads to the file that is shown. */
  isOwn(path: string): boolean;
  open(path: string, anchor: string): void;
}

/** Opens the links to paths in a text that is not a file, such as a chat. */
export const PathOpener: Context<PathResolver["open"] | undefined> = createContext<PathResolver["open"] | undefined>(
  undefined,
);

interface Props {
  text: string;
  /** Without this or a `PathOpener`, a relative link or image is shown only as its words and its address. */
  file?: PathResolver;
  /** The heading to scroll to when the text is first drawn. */
  anchor?: string;
  /** Gives each code block a button that copies it. */
  copiesCode?: boolean;
  /** Fires when all of the text is in the page. */
  onDrawn?(drawing: DrawnText): void;
  /** Fires when highlighting has replaced the nodes of a code block. */
  onColoured?(): void;
}

/** Draws untrusted GitHub-flavoured Markdown. It takes the height that it needs, so its container must scroll. */
export function Markdown({ text, file, anchor, copiesCode, onDrawn, onColoured }: Props): VNode {
  const root = useRef<HTMLElement>(null);
  const article = useRef<Article>(undefined);
  const latest = useRef(file);
  latest.current = file;
  const opener = useContext(PathOpener);
  const open = file?.open ?? opener;
  const sought = useRef(anchor);
  const [fault, setFault] = useState<string>();

  function showImages(within: HTMLElement | null): void {
    for (const image of within?.querySelectorAll<HTMLElement>("img[data-path]") ?? []) {
      const address = latest.current?.imageAddress(pathAndAnchor(image.dataset.path ?? "").path);
      if (address && address !== image.getAttribute("src")) image.setAttribute("src", address);
    }
  }

  useLayoutEffect(() => {
    const paths = { images: file !== undefined, links: open !== undefined };
    function complete(part: HTMLElement): void {
      showImages(part);
      if (copiesCode) offerCodeCopies(part);
    }
    article.current = new Article(root.current as HTMLElement, paths, complete, () => onColoured?.());
    return () => article.current?.close();
  }, []);

  useLayoutEffect(() => {
    const stop = new AbortController();
    setFault(undefined);
    article.current?.draw(text, stop.signal).then(
      (drawing) => {
        if (drawing) onDrawn?.(drawing);
        if (sought.current) article.current?.find(sought.current)?.scrollIntoView();
        sought.current = undefined;
      },
      (error: unknown) => setFault(messageOf(error)),
    );
    return () => stop.abort();
  }, [text]);

  useLayoutEffect(() => showImages(root.current), [file]);

  function follow(event: MouseEvent): void {
    const clicked = event.target as HTMLElement;
    const address = (clicked.closest<HTMLElement>("a[href]") ?? clicked).dataset.path;
    if (address === undefined) return;
    event.preventDefault();
    const { path, anchor } = pathAndAnchor(address);
    const isLine = parseFileLine(`#${anchor}`)?.path === "" && !article.current?.find(anchor);
    if ((path && !file?.isOwn(path)) || (file && isLine)) open?.(path, anchor);
    else (anchor ? article.current?.find(anchor) : root.current)?.scrollIntoView();
  }

  return (
    <>
      {fault && <p class="banner">This Markdown cannot be drawn: {fault}</p>}
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: Enter on a link is a click too. */}
      <article ref={root} class="markdown" onClick={follow} />
    </>
  );
}
