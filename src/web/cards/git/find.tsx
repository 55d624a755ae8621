import type { RefObject, VNode } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { counted } from "../../../text/count.ts";
import type { FileDiff } from "../../diff/file.ts";
import { DiffReviewContext } from "../../diff/review/state.ts";
import { IconButton } from "../../ui/button.tsx";
import { isComposing } from "../../ui/keys.ts";
import { useMarks } from "./marks.ts";
import { type FindMatch, MAX_MATCHES, matchesIn, type StepDirection } from "./places.ts";
import { isUnread } from "./shown-diff.ts";
import "./find.css";

interface Props {
  files: readonly FileDiff[];
  scroller: RefObject<HTMLElement | null>;
  /** How many times the person has asked to find. Each new value focuses the box. */
  asked: number;
  show(match: FindMatch): void;
  close(): void;
}

/** Finds words in all of the diff's lines, drawn or not, and in those that have been unfolded. */
export function FindBar({ files, scroller, asked, show, close }: Props): VNode {
  const [box, setBox] = useState<HTMLInputElement | null>(null);
  // The view scrolls for each new request object, so a save moves nothing and Enter returns to a sole match.
  const [request, setRequest] = useState({ words: "", index: 0 });
  const { words } = request;
  const unfolded = useContext(DiffReviewContext)?.unfoldedFiles.value;
  const matches = useMemo(() => matchesIn(files, words, unfolded), [files, words, unfolded]);
  const unread = useMemo(() => files.filter(isUnread).length, [files]);
  const index = Math.min(request.index, matches.length - 1);
  const chosen = matches[index];
  useMarks(scroller, files, words, chosen);
  useLayoutEffect(() => chosen && show(chosen), [request]);
  useLayoutEffect(() => {
    box?.focus();
    box?.select();
  }, [box, asked]);

  const move = (step: StepDirection): void =>
    setRequest({ words, index: (index + step + matches.length) % (matches.length || 1) });
  function press(event: KeyboardEvent): void {
    if (isComposing(event) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.stopPropagation();
    if (event.key === "Escape") close();
    else if (chosen) move(event.shiftKey ? -1 : 1);
  }

  const count = matches.length.toLocaleString() + (matches.length === MAX_MATCHES ? "+" : "");
  return (
    <search class="find">
      <input
        ref={setBox}
        aria-label="Find in the diff"
        placeholder="Find in the diff"
        spellcheck={false}
        value={words}
        onInput={({ currentTarget }) => setRequest({ words: currentTarget.value, index: 0 })}
        onKeyDown={press}
      />
      <output>
        {chosen ? `${(index + 1).toLocaleString()} of ${count}` : words && "No matches"}
        {words && unread > 0 && ` (${counted(unread, "file")} not loaded)`}
      </output>
      <IconButton icon="back" label="Previous match (Shift+Enter)" disabled={!chosen} onClick={() => move(-1)} />
      <IconButton icon="chevron" label="Next match (Enter)" disabled={!chosen} onClick={() => move(1)} />
      <IconButton icon="close" label="Stop finding (Esc)" onClick={close} />
    </search>
  );
}
