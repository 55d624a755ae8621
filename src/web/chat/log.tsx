import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import { storedPlace, usePlace } from "../reading/stored-place.ts";
import { Button, IconButton } from "../ui/button.tsx";
import type { Conversation } from "./conversation.ts";
import { Entries } from "./entries.tsx";
import { entryLandmarks } from "./entry-landmarks.ts";
import { stretchesOf } from "./runs.ts";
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
  /** Is told whether the end of the conversation is in view. */
  onEnd?(isInView: boolean): void;
  /** What follows the last entry. */
  children: ComponentChildren;
}

export function Log({ placeName, entries, older, state, sent, onEnd, children }: Props): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const [atEnd, setAtEnd] = useState(() => !storedPlace(placeName));
  const stretches = useMemo(() => stretchesOf(entries), [entries]);
  const latest = useRef({ older, stretches });
  latest.current = { older, stretches };
  const working = state === "working";

  function loadOlder(): boolean {
    const { older } = latest.current;
    if (!older?.fault) older?.load();
    return older !== undefined;
  }

  const keeper = usePlace(placeName, scroller, {
    neighbour: () => scroller.current?.closest(":has(> .agent-foot)")?.querySelector(":scope > .agent-foot"),
    landmarks: entryLandmarks(() => latest.current.stretches, loadOlder),
    noted(place) {
      setAtEnd(!place);
      if (scroller.current && scroller.current.scrollTop < START_PX) loadOlder();
    },
  });
  useLayoutEffect(() => {
    if (sent > 0) keeper.current?.goTo();
  }, [sent]);
  useLayoutEffect(() => onEnd?.(atEnd), [atEnd]);
  // An older page may add nothing visible, and then the page before it must be loaded too.
  useLayoutEffect(() => keeper.current?.check(), [entries, older?.fault]);

  return (
    <div class="log">
      <div
        ref={scroller}
        class="scroller"
        onClickCapture={({ target }) =>
          (target as Element).closest("[aria-expanded], summary") && keeper.current?.hold()
        }
      >
        {older && (
          <p class="earlier">
            {older.fault ?? "Reading earlier turns…"}
            {older.fault && <Button onClick={older.load}>Try again</Button>}
          </p>
        )}
        <Entries stretches={stretches} state={state} atEnd={atEnd} viewport={viewport} />
        {children}
        <p class="activity" role="status">
          {working && <span class="status working">Working…</span>}
        </p>
      </div>
      {!atEnd && <IconButton icon="chevron" label="Go to the end" onClick={() => keeper.current?.goTo()} />}
    </div>
  );
}
