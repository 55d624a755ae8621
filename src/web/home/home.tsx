import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isUnseen, waits } from "../../protocol/agent-state.ts";
import { useHome, useSelection, useWorld } from "../state/parts.ts";
import { type Row, rowIdentity } from "../state/rows.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { focusRow, pressInList } from "./keys.ts";
import { MissedLink } from "./missed-link.tsx";
import { OutOfSight, useCalmWords } from "./out-of-sight.tsx";
import { Reader } from "./reader.tsx";
import { HomeRow } from "./row.tsx";
import { Undelivered } from "./undelivered.tsx";
import "./home.css";

const TICK_MS = 15_000;

/** Lists the agents that need the person and what they need, then the working agents, then the rest. */
export function HomeView(): VNode {
  const home = useHome();
  const read = home.reading.value;
  return read ? <Reader key={rowIdentity(read)} row={read} /> : <List />;
}

function groupOf(row: Row): string {
  if (waits(row)) return "Waiting for you";
  if (row.missed.length > 0) return "Missed";
  return row.state === "working" ? "Working" : row.state === "done" || row.state === "failed" ? "Done" : "Idle";
}

function List(): VNode {
  const home = useHome();
  const selection = useSelection();
  const list = useRef<HTMLElement>(null);
  const [rows, wanted] = [home.rows.value, home.wanted.value];
  const calm = useCalmWords();
  // A push about a finished agent leads a device that only answers here, and that agent is all that it lists.
  const { isFull } = useWorld();
  const isCalm = !rows.some((row) => waits(row) || row.missed.length > 0 || (!isFull.value && isUnseen(row)));
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);

  // A browser drops the focus of a row that moves.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused instanceof HTMLElement && list.current?.contains(focused)) focused.focus({ preventScroll: true });
    if (wanted && list.current) focusRow(list.current, wanted);
    home.wanted.value = undefined;
  });

  function noteFocus({ target }: FocusEvent): void {
    selection.stayHome();
    home.last = (target as Element).closest<HTMLElement>("[data-row]")?.dataset.row ?? home.last;
  }

  return (
    <section
      class="home"
      aria-label="Home"
      ref={list}
      data-region
      data-steady
      tabIndex={-1}
      onKeyDown={pressInList}
      onFocusIn={noteFocus}
    >
      {(home.linkMissed.value || home.linkFault.value) && <MissedLink />}
      <Undelivered />
      {rows.length === 0 ? (
        <Welcome title={calm} />
      ) : (
        <div class="rows">
          {isCalm && <p class="calm">{calm}.</p>}
          <OutOfSight />
          {/* The list is flat, so that a row keeps its typed text when it moves to another group. */}
          {[...Map.groupBy(rows, groupOf)].flatMap(([group, members]) => [
            <h2 key={group}>
              {group} <span>{members.length}</span>
            </h2>,
            ...members.map((row) => <HomeRow key={rowIdentity(row)} row={row} now={Date.now()} />),
          ])}
          <p class="key-help">
            <kbd>F8</kbd> next that waits <kbd>↑</kbd>
            <kbd>↓</kbd> move <kbd>T</kbd> terminal <kbd>C</kbd> chat <kbd>R</kbd> reply
          </p>
        </div>
      )}
    </section>
  );
}

function Welcome({ title }: { title: string }): VNode {
  if (!useWorld().isFull.value)
    return (
      <EmptyState title={title}>
        <p>Questions, permissions, reviews and finished agents will appear here.</p>
        <OutOfSight />
      </EmptyState>
    );
  return (
    <EmptyState title={title}>
      <p>Your agents are listed here, with what each one needs from you. To connect them, run:</p>
      <pre>ovvi setup</pre>
      <p>
        tmux and herdr sessions appear in the sidebar by themselves. Add a machine with{" "}
        <code>ovvi machine add &lt;host&gt;</code>.
      </p>
      <OutOfSight />
    </EmptyState>
  );
}
