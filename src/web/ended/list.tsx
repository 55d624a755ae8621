import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { MAX_CONVERSATIONS, MAX_SEARCH_LENGTH } from "../../protocol/limits.ts";
import { Since } from "../agent/since.tsx";
import { useBrowserState, useRouter } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import type { EarlyProps } from "../ui/early-box.tsx";
import { stepByArrow } from "../ui/keys.ts";
import { EndedFacts } from "./facts.tsx";
import { type Found, useEnded } from "./use-ended.ts";
import "../tasks/form.css";
import "./list.css";

const PAGE = 50;

/** Lists and searches the conversations that have ended, on every machine. */
export function EndedList({ find, early }: EarlyProps & { find: string }): VNode {
  const router = useRouter();
  const { phone } = useBrowserState();
  const box = useRef<HTMLInputElement>(null);
  const [limit, setLimit] = useState(PAGE);
  const { found, isWhole, faults } = useEnded(find.trim(), limit + 1);
  useLayoutEffect(() => void (phone.value || box.current?.focus()), []);
  useLayoutEffect(() => void (early.text && search(`${find}${early.text}`.slice(0, MAX_SEARCH_LENGTH))), []);
  function search(words: string): void {
    setLimit(PAGE);
    router.correct({ name: "ended", find: words || undefined });
  }
  return (
    <section
      class="task-screen ended"
      aria-label="Ended conversations"
      data-region
      tabIndex={-1}
      onKeyDown={stepByArrow("li > button", "ArrowUp", "ArrowDown")}
    >
      <div class="column">
        <label class="field">
          <span class="spoken">Search the conversations</span>
          <input
            ref={box}
            type="search"
            data-main-focus
            placeholder="Words from a prompt or an answer"
            maxLength={MAX_SEARCH_LENGTH}
            value={find}
            onInput={({ currentTarget }) => search(currentTarget.value)}
          />
        </label>
        {faults.map((fault) => (
          <p key={fault} class="banner">
            {fault}
          </p>
        ))}
        <p class="source" role="status">
          {!isWhole
            ? find
              ? "Searching…"
              : "Reading…"
            : found.length > 0
              ? "The newest come first."
              : find
                ? "Nothing was found with all these words."
                : "No ended conversation was found."}
        </p>
        <ul data-steady aria-busy={!isWhole}>
          {found.slice(0, limit).map((one) => (
            <EndedRow key={`${one.machine} ${one.id}`} found={one} />
          ))}
        </ul>
        {found.length > limit && limit < MAX_CONVERSATIONS && (
          <Button onClick={() => setLimit(Math.min(limit * 2, MAX_CONVERSATIONS))}>Show older ones</Button>
        )}
        {found.length > limit && limit >= MAX_CONVERSATIONS && <p class="source">Search to reach older ones.</p>}
      </div>
    </section>
  );
}

function EndedRow({ found }: { found: Found }): VNode {
  const router = useRouter();
  const { machine, program, id, title, time, text, runs } = found;
  return (
    <li>
      <button type="button" class="row" onClick={() => router.go({ name: "conversation", machine, program, id })}>
        <b class="name">{title}</b>
        {runs ? <span class="since">still open</span> : <Since time={time} />}
        <EndedFacts found={found} />
        {text && <span class="excerpt">{text}</span>}
      </button>
    </li>
  );
}
