import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { usePage } from "../state/page.ts";
import type { PlacedPane } from "../state/world.ts";
import { isComposing } from "../ui/keys.ts";
import { KindIcon } from "./kind-icon.tsx";
import { sessionTitle } from "./names.ts";
import { Status } from "./status.tsx";

const MATCHES_SHOWN = 50;

function trailOf({ placedTab, pane }: PlacedPane): string {
  const tab = /^\d*$/.test(placedTab.tab.label) ? "" : placedTab.tab.label;
  return [placedTab.machine.name, sessionTitle(placedTab.session.session), placedTab.space.label, tab, pane.id]
    .filter(Boolean)
    .join(" › ");
}

/** Every word must occur somewhere. Agents that need the person come first. */
function search(panes: Iterable<PlacedPane>, query: string): PlacedPane[] {
  const words = query.toLowerCase().split(/\s+/);
  const needs = ({ pane }: PlacedPane): number => Number(pane.status === "blocked");
  return [...panes]
    .filter((placed) => {
      const text = [placed.pane.title, placed.pane.arg, placed.pane.agent, trailOf(placed)].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    })
    .sort((a, b) => needs(b) - needs(a))
    .slice(0, MATCHES_SHOWN);
}

export function Palette(): VNode {
  const { world, screen, panel } = usePage();
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const dialog = useRef<HTMLDialogElement>(null);
  const matches = search(world.panes.value.values(), query);
  const active = Math.min(index, matches.length - 1);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it gives the focus back.
    return () => element?.close();
  }, []);
  useLayoutEffect(() => document.getElementById(`match-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function jump(placed: PlacedPane | undefined): void {
    if (!placed) return;
    screen.show(placed.at);
    panel.value = undefined;
  }

  function press(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setIndex((active + step + matches.length) % Math.max(matches.length, 1));
    else if (event.key === "Enter") jump(matches[active]);
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      class="palette"
      aria-label="Jump to a pane"
      ref={dialog}
      onKeyDown={press}
      onClick={(event) => {
        if (event.target === dialog.current) panel.value = undefined;
      }}
    >
      <input
        role="combobox"
        aria-label="Pane, agent, folder or machine"
        placeholder="Pane, agent, folder or machine"
        aria-expanded
        aria-controls="matches"
        aria-activedescendant={active >= 0 ? `match-${active}` : undefined}
        spellcheck={false}
        value={query}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setIndex(0);
        }}
      />
      <div id="matches" role="listbox" aria-label="Panes">
        {matches.map((placed, at) => (
          <button
            key={placed.key}
            type="button"
            id={`match-${at}`}
            class="row"
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            onClick={() => jump(placed)}
          >
            <KindIcon kind={placed.pane.kind} />
            <span class="name">{placed.pane.title}</span>
            <Status panes={[placed.pane]} />
            <span class="trail">{trailOf(placed)}</span>
          </button>
        ))}
      </div>
      {matches.length === 0 && <p role="status">No pane matches.</p>}
    </dialog>
  );
}
