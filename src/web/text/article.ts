import type { Links } from "marked";
import { drawFigure, FIGURES } from "./figures.ts";
import { renderer } from "./html.ts";
import { type ResolvablePaths, sanitise } from "./sanitise.ts";
import { slice } from "./slices.ts";

/** Drawing pauses after this long, so that the page can handle events. */
const TURN_MS = 12;
/** In a longer text, the browser lays out only the parts near the view, and the others have a guessed height. */
const LONG_TEXT = 30_000;
const GUESSED_PX_PER_CHARACTER = 0.5;
/** Matches code blocks and formulas, whose libraries are fetched only once such an element is in view. */
const DEFERRED = 'pre[data-language]:not([data-language=""]), [data-maths]';

/** A text as it has been drawn: each slice is shown by one part. */
export interface DrawnText {
  text: string;
  slices: readonly string[];
  parts: readonly Element[];
  links: Links;
}

/** Draws Markdown in an element. The parts that an edit leaves alone keep their nodes, and so stay in place. */
export class Article {
  private readonly sources = new WeakMap<Element, string>();
  private definitions = "";
  /** This observes parts and not their code blocks, because every observed element is measured in every frame. */
  private readonly inView = new IntersectionObserver((entries) => {
    for (const { target: part } of entries.filter(({ isIntersecting }) => isIntersecting)) {
      this.inView.unobserve(part);
      for (const figure of part.querySelectorAll<HTMLElement>(FIGURES)) void drawFigure(figure);
      const code = part.querySelectorAll<HTMLElement>(`:is(${DEFERRED}):not(${FIGURES})`);
      for (const [name, alike] of Map.groupBy(code, ({ dataset }) => dataset.language ?? ""))
        void this.colour(name, alike);
    }
  });

  constructor(
    private readonly root: HTMLElement,
    private readonly paths: ResolvablePaths,
    /** Fires for each new part. */
    private readonly drawn: (part: HTMLElement) => void,
    /** Fires when highlighting has replaced the nodes of a code block. */
    private readonly coloured: () => void,
  ) {}

  /** Resolves to undefined if `signal` aborts the drawing. */
  async draw(text: string, signal: AbortSignal): Promise<DrawnText | undefined> {
    const { slices, links, used } = slice(text);
    const render = renderer({ links, used });
    const kept = this.keep(slices, JSON.stringify([links, [...used].filter((label) => label in links)]));
    this.root.toggleAttribute("data-long", text.length > LONG_TEXT);
    const staying = new Set(kept);
    let next = this.root.firstElementChild;
    const dropNext = (): void => {
      const stale = next;
      next = stale?.nextElementSibling ?? null;
      if (stale) this.inView.unobserve(stale);
      stale?.remove();
    };
    let turnEnds = performance.now() + TURN_MS;
    for (const [index, source] of slices.entries()) {
      const part = kept[index] ?? this.make(source, render(source));
      // One old part goes for each new one, so that the text never gets too short for its scroll position.
      if (kept[index]) while (next && !staying.has(next)) dropNext();
      else if (next && !staying.has(next)) dropNext();
      if (part === next) next = part.nextElementSibling;
      else this.root.insertBefore(part, next);
      if (performance.now() < turnEnds) continue;
      await new Promise((resolve) => setTimeout(resolve));
      if (signal.aborted) return undefined;
      turnEnds = performance.now() + TURN_MS;
    }
    while (next) dropNext();
    return { text, slices, parts: [...this.root.children], links };
  }

  /** Finds an anchor's element. Headings are named as on GitHub. Texts in one `[data-document]` share anchors. */
  find(anchor: string): Element | undefined {
    const whole = this.root.closest("[data-document]") ?? this.root;
    const uses = new Map<string, number>();
    return [...whole.querySelectorAll<HTMLElement>("h1, h2, h3, h4, h5, h6, [data-anchor]")].find((element) => {
      if (element.dataset.anchor === anchor) return true;
      if (!(element instanceof HTMLHeadingElement)) return false;
      const words = element.textContent.trim().toLowerCase();
      const slug = words.replace(/[^\p{L}\p{M}\p{N} _-]/gu, "").replaceAll(" ", "-");
      const count = uses.get(slug) ?? 0;
      uses.set(slug, count + 1);
      return (count ? `${slug}-${count}` : slug) === anchor.toLowerCase();
    });
  }

  close(): void {
    this.inView.disconnect();
  }

  /** Returns, for each slice, the existing part that already shows it, if there is one. */
  private keep(slices: readonly string[], definitions: string): (Element | undefined)[] {
    if (definitions !== this.definitions) for (const part of this.root.children) this.sources.delete(part);
    this.definitions = definitions;
    const parts = Map.groupBy(this.root.children, (part) => this.sources.get(part));
    return slices.map((source) => parts.get(source)?.shift());
  }

  private make(source: string, html: string): HTMLElement {
    const part = document.createElement("div");
    part.style.containIntrinsicBlockSize = `auto ${source.length * GUESSED_PX_PER_CHARACTER}px`;
    part.append(sanitise(html, this.paths));
    // A block of code may scroll sideways, and not every browser lets the keyboard reach it by itself.
    for (const block of part.querySelectorAll("pre")) block.tabIndex = 0;
    this.sources.set(part, source);
    if (part.querySelector(DEFERRED)) this.inView.observe(part);
    this.drawn(part);
    return part;
  }

  /** Changes all of the blocks in one go, because the reader's place is measured after each change of the page. */
  private async colour(name: string, blocks: readonly HTMLElement[]): Promise<void> {
    const { highlight, languageFor } = await import("./highlight.ts");
    const language = await languageFor(name);
    for (const block of blocks) {
      const code = document.createElement("code");
      for (const [index, tokens] of highlight(block.textContent, language).entries()) {
        if (index > 0) code.append("\n");
        for (const { text, classes: className } of tokens) {
          code.append(
            className ? Object.assign(document.createElement("span"), { className, textContent: text }) : text,
          );
        }
      }
      block.replaceChildren(code);
    }
    this.coloured();
  }
}
