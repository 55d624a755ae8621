import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import { IconButton } from "../ui/icon.tsx";
import type { Conversation } from "./conversation.ts";
import { EntryView } from "./entry.tsx";
import { ScrollKeeper } from "./scroll-keeper.ts";

interface Props {
  entries: readonly ChatEntry[];
  older: Conversation["older"];
  working: boolean;
  /** How many prompts have been sent. Each takes the view to the end. */
  sent: number;
}

export function Log({ entries, older, working, sent }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLElement>(null);
  const keeper = useRef<ScrollKeeper>(undefined);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const [atEnd, setAtEnd] = useState(true);
  const latest = useRef(older);
  latest.current = older;

  function settle(): void {
    keeper.current?.settle();
    setAtEnd(keeper.current?.atEnd ?? true);
    if (keeper.current?.nearStart && !latest.current?.fault) latest.current?.load();
  }

  useLayoutEffect(() => {
    if (!scroller.current || !list.current) return;
    keeper.current = new ScrollKeeper(scroller.current, list.current);
    const sizes = new ResizeObserver(settle);
    for (const element of [scroller.current, list.current]) sizes.observe(element);
    return () => sizes.disconnect();
  }, []);
  useLayoutEffect(() => keeper.current?.toEnd(), [sent]);
  useLayoutEffect(settle, [entries, working, older?.fault]);

  return (
    <div class="log">
      <div
        ref={scroller}
        class="scroller"
        onScroll={settle}
        onClickCapture={({ target }) => (target as Element).closest(".fold, summary") && keeper.current?.hold()}
      >
        {older && (
          <p class="earlier">
            {older.fault ?? "Reading earlier turns…"}
            {older.fault && (
              <button type="button" class="button" onClick={older.load}>
                Try again
              </button>
            )}
          </p>
        )}
        <section ref={list} aria-label="Conversation">
          {entries.map((entry) => (
            <EntryView key={entry.id} entry={entry} viewport={viewport} />
          ))}
        </section>
        <p class="activity" role="status">
          {working && <span class="status working">Working…</span>}
        </p>
      </div>
      {!atEnd && <IconButton icon="chevron" label="Go to the end" onClick={() => keeper.current?.toEnd()} />}
    </div>
  );
}
