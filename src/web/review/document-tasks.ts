import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { taskLines, toggleTask } from "../../markdown/tasks.ts";
import { useToasts } from "../state/parts.ts";
import type { DrawnText } from "../text/article.ts";
import { INSERTED } from "../text/source-map.ts";

interface Texts {
  source: string;
  /** The Markdown to draw, line for line with `source`. */
  text: string;
  rewrite?(source: string): void;
}

/** Lets a click or Space tick the tasks that are drawn in `root`. */
export function useTasks(root: RefObject<HTMLElement | null>, drawing: DrawnText | undefined, texts: Texts): void {
  const { toast } = useToasts();
  const latest = useRef(texts);
  latest.current = texts;
  const ticked = useRef<number>(undefined);
  const writable = texts.rewrite !== undefined;

  useLayoutEffect(() => {
    const boxes = [...(root.current?.querySelectorAll<HTMLElement>("[data-task]") ?? [])].filter(
      (box) => !box.closest(INSERTED),
    );
    // The ticked box has been redrawn and has lost the focus, so its replacement takes the focus.
    const focused = document.activeElement?.contains(root.current) ? boxes[ticked.current ?? -1] : undefined;
    ticked.current = undefined;
    for (const box of boxes) {
      box.ariaDisabled = String(!writable);
      box.ariaLabel = box.parentElement?.textContent.trim().split("\n")[0] ?? null;
      if (writable) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
    focused?.focus({ preventScroll: true });

    function tick(event: MouseEvent | KeyboardEvent): void {
      const { source, text, rewrite } = latest.current;
      const index = boxes.indexOf(event.target as HTMLElement);
      if (index < 0 || !rewrite || ("key" in event && event.key !== " ")) return;
      event.preventDefault();
      const lines = drawing?.text === text ? taskLines(text) : [];
      const line = lines.length === boxes.length ? lines[index] : undefined;
      if (line === undefined) return void toast("That task could not be found in the file. Tick it in the source.");
      ticked.current = index;
      rewrite(toggleTask(source, line));
    }
    const over = new AbortController();
    root.current?.addEventListener("click", tick, { signal: over.signal });
    root.current?.addEventListener("keydown", tick, { signal: over.signal });
    return () => over.abort();
  }, [drawing, writable]);
}
