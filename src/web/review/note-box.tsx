import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { TextBox } from "../pending/text-box.tsx";
import type { Review } from "./state.ts";

interface Props {
  review: Review;
  note: string;
  setNote(text: string): void;
  /** Whether the bar has another reason to show than that the person has asked for this box. */
  stays: boolean;
}

/** The box for a review's note, which takes the focus whenever the person asks to write one. */
export function NoteBox({ review: { scope, noting }, note, setNote, stays }: Props): VNode {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // Two cards can show one review, and then the box belongs to the card that the person is in.
    const inUse = document.activeElement?.closest(".pane");
    const own = holder.current?.closest(".pane");
    const isOthers = inUse && inUse !== own && inUse.querySelector(".review-bar");
    if (noting.value && !isOthers) holder.current?.querySelector("textarea")?.focus();
  }, [noting.value]);

  function type(text: string): void {
    // The box must not vanish under a person who has deleted their text.
    if (text.trim() === "") noting.value = true;
    setNote(text);
  }
  // A box that stays cannot be closed, so the next press of the button that opens it must lead into it again.
  function leave(): void {
    if (stays) noting.value = false;
  }
  useLayoutEffect(() => void (holder.current?.matches(":focus-within") || leave()), [stays]);
  return (
    <div class="note-box" ref={holder} onFocusOut={leave}>
      <TextBox label="A note for the agent" place={{ to: { scope } }} text={note} setText={type} />
    </div>
  );
}
