import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DraftHeading } from "../../store/drafts.ts";
import type { Draft } from "./draft-keeper.ts";
import { useDrafts, useWorld } from "./parts.ts";

/** Holds a text box's text and `meta`, which the listener stores and all windows share. Empty text drops the draft. */
export function useDraft(
  heading: DraftHeading,
): [text: string, setText: (text: string, meta?: string) => void, meta?: string] {
  const drafts = useDrafts();
  const world = useWorld();
  const { key } = heading;
  const [shown, setShown] = useState<Draft & { key: string }>({ key, text: "" });
  const keys = useRef(0);
  const keptAt = world.drafts.value.find((draft) => draft.key === key)?.time;

  useLayoutEffect(() => {
    drafts.inUse.value = [...drafts.inUse.peek(), key];
    return () => {
      drafts.inUse.value = drafts.inUse.peek().toSpliced(drafts.inUse.peek().indexOf(key), 1);
    };
  }, [drafts, key]);

  useLayoutEffect(() => {
    let wanted = true;
    // What this window has typed and the listener lacks is read from the keeper, so only a later key can outdate this.
    const before = keys.current;
    drafts.read(key).then(
      (draft) => wanted && keys.current === before && setShown({ key, text: "", ...draft }),
      () => {},
    );
    return () => {
      wanted = false;
    };
  }, [drafts, key, keptAt]);

  function setText(text: string, meta = heading.meta): void {
    keys.current++;
    setShown({ key, text, meta });
    if (text === "") drafts.drop(key);
    else drafts.keep({ ...heading, meta }, text);
  }

  return shown.key === key ? [shown.text, setText, shown.meta] : ["", setText];
}
