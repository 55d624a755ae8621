import type { RefObject, VNode } from "preact";
import { counted } from "../../../text/count.ts";
import { IconButton } from "../../ui/button.tsx";
import { isComposing } from "../../ui/keys.ts";
import "./list-filter.css";

interface Props {
  box: RefObject<HTMLInputElement | null>;
  filter: string;
  matched: number;
  total: number;
  setFilter(filter: string): void;
  chooseFirst(): void;
  focusRows(): void;
}

/** The box that narrows the tree of files. */
export function ListFilter({ box, filter, matched, total, setFilter, chooseFirst, focusRows }: Props): VNode {
  function clear(): void {
    setFilter("");
    box.current?.focus();
  }
  function press(event: KeyboardEvent): void {
    const action = { Enter: chooseFirst, ArrowDown: focusRows, Escape: filter ? clear : undefined }[event.key];
    if (!action || isComposing(event)) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  const tally = `${matched.toLocaleString("en")} of ${counted(total, "file")}`;
  return (
    <div class="list-filter">
      <input
        ref={box}
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        autocapitalize="off"
        autocomplete="off"
        enterkeyhint="go"
        spellcheck={false}
        value={filter}
        onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        onKeyDown={press}
      />
      {filter && <IconButton icon="close" label="Clear the filter (Esc)" tabIndex={-1} onClick={clear} />}
      <p aria-live="polite">{filter.trim() && tally}</p>
    </div>
  );
}
