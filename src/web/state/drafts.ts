import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { DraftHeading } from "../../store/drafts.ts";
import { usePage } from "./page.ts";

/** How long this window's own typing is trusted over what the listener has, which may not have caught up. */
const TYPING_MS = 3000;

/** The text of a box, which the listener keeps and every window shares. Empty text drops the draft. */
export function useDraft(heading: DraftHeading): [text: string, setText: (text: string) => void] {
  const { drafts, world } = usePage();
  const { key } = heading;
  const [shown, setShown] = useState({ key, text: "" });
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
    if (isIdle()) {
      drafts.read(key).then(
        (draft) => isIdle() && setShown({ key, text: draft?.text ?? "" }),
        () => {},
      );
    }
    return () => {
      wanted = false;
    };
  }, [drafts, key, keptAt]);

  function setText(text: string): void {
    typedAt.current = performance.now();
    setShown({ key, text });
    if (text === "") drafts.drop(key);
    else drafts.keep(heading, text);
  }

  return [shown.key === key ? shown.text : "", setText];
}
