import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { DraftHeading } from "../../store/drafts.ts";
import type { Draft } from "./draft-keeper.ts";
import { useDrafts, useLink, useWorld } from "./parts.ts";

/** What a box knows of one draft. `early` was typed before the stored text had been read, and goes after that. */
interface Reading {
  edits: number;
  isRead: boolean;
  early?: Draft;
}

/** Holds a text box's text and `meta`, which the listener stores and all windows share. Empty text drops the draft. */
export function useDraft(
  heading: DraftHeading,
): [text: string, setText: (text: string, meta?: string) => void, meta?: string] {
  const drafts = useDrafts();
  const world = useWorld();
  const isOpen = useLink().state.value === "open";
  const { key } = heading;
  const [shown, setShown] = useState<Draft & { key: string }>({ key, text: "" });
  const reading = useMemo((): Reading => ({ edits: 0, isRead: false }), [key]);
  const keptAt = world.drafts.value.find((draft) => draft.key === key)?.time;
  /** The early text is a draft of its own until then, which the inbox offers back if the stored one never comes. */
  const earlyKey = `${key} early`;

  useLayoutEffect(() => {
    drafts.inUse.value = [...drafts.inUse.peek(), key, earlyKey];
    return () => {
      drafts.inUse.value = drafts.inUse.peek().toSpliced(drafts.inUse.peek().indexOf(key), 2);
    };
  }, [drafts, key]);

  useLayoutEffect(() => {
    let wanted = true;
    // What this window has typed and the listener lacks is read from the keeper, so only a later edit can outdate this.
    const before = reading.edits;
    drafts.read(key).then(
      (stored) => {
        const { early } = reading;
        if (!wanted) return;
        Object.assign(reading, { isRead: true, early: undefined });
        if (early) {
          setText(`${stored?.text ?? ""}${early.text}`, stored?.meta ?? early.meta);
          drafts.drop(earlyKey);
        } else if (reading.edits === before) setShown({ key, text: "", ...stored });
      },
      () => {},
    );
    return () => {
      wanted = false;
    };
  }, [drafts, key, keptAt, isOpen && !reading.isRead]);

  function setText(text: string, meta = heading.meta): void {
    const isEarly = !reading.isRead && (reading.early ?? (reading.edits === 0 && keptAt !== undefined));
    reading.edits++;
    if (isEarly) reading.early = { text, meta };
    setShown({ key, text, meta });
    if (text === "") drafts.drop(isEarly ? earlyKey : key);
    else drafts.keep({ ...heading, key: isEarly ? earlyKey : key, meta }, text);
  }

  return shown.key === key ? [shown.text, setText, shown.meta] : ["", setText];
}
