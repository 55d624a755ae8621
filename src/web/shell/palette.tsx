import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { RowStatus } from "../agent/row-status.tsx";
import { RowTitle } from "../agent/row-title.tsx";
import { focusAgentScreen } from "../state/focus.ts";
import { useAgentScreen, useHome, useRouter, useScreen, useWorld } from "../state/parts.ts";
import { isComposing } from "../ui/keys.ts";
import { KindIcon } from "./kind-icon.tsx";
import { type PaletteMatch, paletteMatches } from "./palette-search.ts";
import "./palette.css";

export function Palette(): VNode {
  const world = useWorld();
  const home = useHome();
  const screen = useScreen();
  const agentScreen = useAgentScreen();
  const router = useRouter();
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const dialog = useRef<HTMLDialogElement>(null);
  const matches = paletteMatches(world, home, query);
  const active = Math.min(index, matches.length - 1);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing the dialog returns the focus to where it was.
    return () => element?.close();
  }, []);
  useLayoutEffect(() => document.getElementById(`match-${active}`)?.scrollIntoView({ block: "nearest" }), [active]);

  function jump(match: PaletteMatch | undefined): void {
    if (!match) return;
    if (match.row) {
      agentScreen.open(match.row);
      focusAgentScreen();
    } else if (match.pane?.pane.iid) screen.show(match.pane.at);
    else if (match.pane) screen.showInTab(match.pane.at);
    router.closePanel();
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
      aria-label="Search"
      ref={dialog}
      onKeyDown={press}
      onClick={(event) => {
        if (event.target === dialog.current) router.closePanel();
      }}
    >
      <input
        role="combobox"
        aria-label="Title, branch, folder or last message"
        placeholder="Title, branch, folder or last message"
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
      <div id="matches" role="listbox" aria-label="Agents, cards and terminals">
        {matches.map((match, at) => (
          <button
            key={match.key}
            type="button"
            id={`match-${at}`}
            class="row"
            role="option"
            tabIndex={-1}
            aria-selected={at === active}
            onClick={() => jump(match)}
          >
            <KindIcon kind={match.pane?.pane.kind ?? "agent"} />
            <RowTitle row={match.row ?? match} />
            {match.row && <RowStatus row={match.row} />}
            <span class="trail">{match.trail}</span>
          </button>
        ))}
      </div>
      {matches.length === 0 && <p role="status">Nothing matches.</p>}
    </dialog>
  );
}
