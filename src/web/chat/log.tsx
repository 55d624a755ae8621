import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import { isAtRest } from "../../protocol/agent-state.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import { storedPlace, usePlace } from "../reading/stored-place.ts";
import { Button, IconButton } from "../ui/button.tsx";
import type { Conversation } from "./conversation.ts";
import { EntryView } from "./entry.tsx";
import { entryLandmarks } from "./entry-landmarks.ts";
import "./log.css";

/** An older page is loaded when the view is within this distance of the start. */
const START_PX = 600;

interface Props {
  placeName: string;
  entries: readonly ChatEntry[];
  older: Conversation["older"];
  state: Conversation["state"];
  /** How many prompts have been sent. Each new prompt scrolls the view to the end. */
  sent: number;
  /** What follows the last entry. */
  children: ComponentChildren;
}

export function Log({ placeName, entries, older, state, sent, children }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const [atEnd, setAtEnd] = useState(() => !storedPlace(placeName));
  const latest = useRef(older);
  latest.current = older;
  const working = state === "working";
  const liveFrom = isAtRest(state) ? entries.length : entries.findLastIndex(({ kind }) => kind === "prompt");

  function loadOlder(): boolean {
    if (!latest.current?.fault) latest.current?.load();
    return latest.current !== undefined;
  }

  const keeper = usePlace(placeName, scroller, {
    landmarks: entryLandmarks(loadOlder),
    noted(place) {
      setAtEnd(!place);
      if (scroller.current && scroller.current.scrollTop < START_PX) loadOlder();
    },
  });
  useLayoutEffect(() => {
    if (sent > 0) keeper.current?.goTo();
  }, [sent]);
  // An older page may add nothing visible, and then the page before it must be loaded too.
  useLayoutEffect(() => keeper.current?.check(), [entries, older?.fault]);

  return (
    <div class="log">
      <div
        ref={scroller}
        class="scroller"
        onClickCapture={({ target }) => (target as Element).closest(".fold, summary") && keeper.current?.hold()}
      >
        {older && (
          <p class="earlier">
            {older.fault ?? "Reading earlier turns…"}
            {older.fault && <Button onClick={older.load}>Try again</Button>}
          </p>
        )}
        <section aria-label="Conversation">
          {entries.map((entry, at) => (
            <EntryView key={entry.id} entry={entry} live={at > liveFrom} viewport={viewport} />
          ))}
        </section>
        {children}
        <p class="activity" role="status">
          {working && <span class="status working">Working…</span>}
        </p>
      </div>
      {!atEnd && <IconButton icon="chevron" label="Go to the end" onClick={() => keeper.current?.goTo()} />}
    </div>
  );
}
