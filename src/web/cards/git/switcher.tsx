import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { DiffChoice } from "../../../cards/git/choices.ts";
import type { PaneRef } from "../../../session/ref.ts";
import { useLink, useWorld } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import "./switcher.css";

export interface Choices {
  choices: DiffChoice[];
  reread(): void;
}

/** Reads the changes that a card can show. `lastRound` is the time of the last review, since a review adds a choice. */
export function useChoices(at: PaneRef, wanted: boolean, lastRound: number | undefined): Choices {
  const link = useLink();
  const world = useWorld();
  const [choices, setChoices] = useState<DiffChoice[]>([]);
  const [readings, setReadings] = useState(0);
  const read = async (signal: AbortSignal): Promise<void> =>
    setChoices((await link.call("git.changes", { at }, signal)).choices);
  useWhileConnected(at.machine, wanted && world.isFull.value, read, [lastRound, readings]);
  return { choices, reread: () => setReadings(readings + 1) };
}

/** A new commit may leave the diff as it is, so the choices are read again whenever the menu is hovered or focused. */
export function Switcher({ choices, reread, open }: Choices & { open(word: string): void }): VNode | null {
  if (choices.length === 0) return null;
  const options = (ofCommits: boolean): VNode[] =>
    choices
      .filter(({ kind }) => (kind === "commit") === ofCommits)
      .map(({ word, label }) => (
        <option key={word} value={word}>
          {label}
        </option>
      ));
  const shown = choices.find(({ current }) => current)?.word;
  const commits = options(true);
  return (
    <select
      class="switcher"
      aria-label="Change to show"
      value={shown}
      onPointerEnter={reread}
      onFocus={reread}
      onChange={({ currentTarget }) => {
        open(currentTarget.value);
        // If the choice opens, the card is remounted. If it fails, the menu must still name the change that is shown.
        currentTarget.value = shown ?? "";
      }}
    >
      {options(false)}
      {commits.length > 0 && <optgroup label="Commits">{commits}</optgroup>}
    </select>
  );
}
