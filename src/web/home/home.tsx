import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { waits } from "../../protocol/agent-state.ts";
import { AgentSetup } from "../setup/on-demand.ts";
import { useHome, useSelection, useWorld } from "../state/parts.ts";
import { holdsStop, type Row, rowIdentity, waitingCount } from "../state/rows.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { useGradually } from "../ui/use-gradually.ts";
import { focusStopNamed, pressInList } from "./keys.ts";
import { MissedLink } from "./missed-link.tsx";
import { OutOfSight, useCalmWords } from "./out-of-sight.tsx";
import { HomeRow } from "./row.tsx";
import { Undelivered } from "./undelivered.tsx";
import "./home.css";

const [LEAST_PERMISSION_PX, LEAST_WAITING_PX, LEAST_ROW_PX] = [84, 56, 34];

function groupOf(row: Row): string {
  if (waits(row)) return "Waiting for you";
  if (row.missed.length > 0) return "Missed";
  return row.state === "working" ? "Working" : row.state === "done" || row.state === "failed" ? "Done" : "Idle";
}

/** Returns how many rows it takes, at the most, to fill the window. */
function screenful(rows: readonly Row[]): number {
  let height = 0;
  return rows.filter((row) => {
    const isInSight = height < innerHeight;
    height += row.items.some(({ kind }) => kind === "permission")
      ? LEAST_PERMISSION_PX
      : waits(row)
        ? LEAST_WAITING_PX
        : LEAST_ROW_PX;
    return isInSight;
  }).length;
}

/** Lists what waits for the person, then the working agents, then the rest. */
export function HomeView(): VNode {
  const home = useHome();
  const selection = useSelection();
  const list = useRef<HTMLElement>(null);
  const [rows, wanted] = [home.rows.value, home.wanted.value];
  const wantedAt = rows.findIndex((row) => holdsStop(row, wanted));
  const drawn = useGradually(rows.length, Math.max(screenful(rows), wantedAt + 1));
  const shown = new Set(rows.slice(0, drawn));
  const calm = useCalmWords();
  const isCalm = !rows.some((row) => waits(row) || row.missed.length > 0);

  // A browser drops the focus of a row that moves.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (focused instanceof HTMLElement && list.current?.contains(focused)) focused.focus({ preventScroll: true });
    if (wanted && list.current) focusStopNamed(list.current, wanted);
    home.wanted.value = undefined;
  });

  function noteFocus({ target }: FocusEvent): void {
    selection.stayHome();
    const stop = (target as Element).closest<HTMLElement>("[data-item], [data-row]")?.dataset;
    if (stop) home.noteFocus(stop.item ?? stop.row ?? "");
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
              {group} <span>{members.reduce((sum, row) => sum + (waitingCount(row) || 1), 0)}</span>
            </h2>,
            ...members.filter((row) => shown.has(row)).map((row) => <HomeRow key={rowIdentity(row)} row={row} />),
          ])}
          <p class="key-help">
            <kbd>F8</kbd> next that waits <kbd>↑</kbd>
            <kbd>↓</kbd> move <kbd>Enter</kbd> open <kbd>T</kbd> terminal <kbd>D</kbd> changes <kbd>R</kbd> reply{" "}
            <kbd>E</kbd> unfold <kbd>S</kbd> seen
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
    <div class="rows welcome">
      <p class="calm">{title}.</p>
      <OutOfSight />
      <h2>Your agents will be listed here, with what each one needs from you</h2>
      <AgentSetup />
    </div>
  );
}
