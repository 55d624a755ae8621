import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import { IconButton } from "../ui/icon.tsx";
import type { Conversation } from "./conversation.ts";
import { EntryView } from "./entry.tsx";
import { ScrollKeeper } from "./scroll-keeper.ts";

interface Props {
  /** Where the browser tab's storage keeps the reading place, which so outlasts this view and a reload. */
  placeKey: string;
  entries: readonly ChatEntry[];
  older: Conversation["older"];
  state: Conversation["state"];
  /** How many prompts have been sent. Each takes the view to the end. */
  sent: number;
}

export function Log({ placeKey, entries, older, state, sent }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<HTMLElement>(null);
  const keeper = useRef<ScrollKeeper>(undefined);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const [atEnd, setAtEnd] = useState(true);
  const latest = useRef(older);
  latest.current = older;
  const working = state === "working";
  const liveFrom = state === "idle" ? entries.length : entries.findLastIndex(({ kind }) => kind === "prompt");

  function settle(): void {
    keeper.current?.settle(latest.current !== undefined);
    const place = keeper.current?.place;
    if (place) sessionStorage.setItem(placeKey, JSON.stringify(place));
    else sessionStorage.removeItem(placeKey);
    setAtEnd(!place);
    if (keeper.current?.wantsOlder && !latest.current?.fault) latest.current?.load();
  }

  useLayoutEffect(() => {
    if (!scroller.current || !list.current) return;
    const place = JSON.parse(sessionStorage.getItem(placeKey) ?? "null") ?? undefined;
    keeper.current = new ScrollKeeper(scroller.current, list.current, place);
    const sizes = new ResizeObserver(settle);
    for (const element of [scroller.current, list.current]) sizes.observe(element);
    return () => sizes.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (sent > 0) keeper.current?.toEnd();
  }, [sent]);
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
          {entries.map((entry, at) => (
            <EntryView key={entry.id} entry={entry} live={at > liveFrom} viewport={viewport} />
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
