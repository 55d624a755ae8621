import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DraftHeading } from "../../store/drafts.ts";
import type { Draft } from "./draft-keeper.ts";
import { useDrafts, useWorld } from "./parts.ts";

/** How long this window's own typing is trusted over what the listener has, which may not have caught up. */
const TYPING_MS = 3000;

/** Holds a text box's text and `meta`, which the listener stores and all windows share. Empty text drops the draft. */
export function useDraft(
  heading: DraftHeading,
): [text: string, setText: (text: string, meta?: string) => void, meta?: string] {
  const drafts = useDrafts();
  const world = useWorld();
  const { key } = heading;
  const [shown, setShown] = useState<Draft & { key: string }>({ key, text: "" });
  const typedAt = useRef(Number.NEGATIVE_INFINITY);
  const keptAt = world.drafts.value.find((draft) => draft.key === key)?.time;

  useLayoutEffect(() => {
    typedAt.current = Number.NEGATIVE_INFINITY;
    drafts.inUse.value = [...drafts.inUse.peek(), key];
    return () => {
      drafts.inUse.value = drafts.inUse.peek().toSpliced(drafts.inUse.peek().indexOf(key), 1);
    };
  }, [drafts, key]);

  useLayoutEffect(() => {
    let wanted = true;
    const isIdle = (): boolean => wanted && performance.now() - typedAt.current > TYPING_MS;
    function read(): undefined {
      drafts.read(key).then(
        (draft) => isIdle() && setShown({ key, text: "", ...draft }),
        () => {},
      );
    }
    // A change from elsewhere that comes while the person types here is taken over once they have stopped.
    const timer = isIdle() ? read() : setTimeout(() => isIdle() && read(), TYPING_MS + 1);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [drafts, key, keptAt]);

  function setText(text: string, meta = heading.meta): void {
    typedAt.current = performance.now();
    setShown({ key, text, meta });
    if (text === "") drafts.drop(key);
    else drafts.keep({ ...heading, meta }, text);
  }

  return shown.key === key ? [shown.text, setText, shown.meta] : ["", setText];
}
