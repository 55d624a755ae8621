import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Choices } from "../../../cards/git/choices.ts";
import type { PaneRef } from "../../../session/ref.ts";
import { roundName } from "../../review/names.ts";
import type { Review } from "../../review/state.ts";
import { useLink, useWorld } from "../../state/parts.ts";
import { useWhileConnected } from "../../state/while-connected.ts";
import "./switcher.css";

/** Stands for the last round, whichever that is. */
export const LAST_ROUND = "last";
/** No word for a change begins with a space. */
const SINCE = " since ";

/** Reads what a card can show. `version` changes when that may have changed. */
export function useChoices(at: PaneRef, wanted: boolean, version: unknown): [Choices, reread: () => void] {
  const link = useLink();
  const world = useWorld();
  const [choices, setChoices] = useState<Choices>({ changes: [], bases: [] });
  const [readings, setReadings] = useState(0);
  const read = async (signal: AbortSignal): Promise<void> =>
    setChoices(await link.call("diff.changes", { at }, signal));
  useWhileConnected(at.machine, wanted && world.isFull.value, read, [version, readings]);
  return [choices, () => setReadings(readings + 1)];
}

interface Props {
  changes: Choices["changes"];
  review: Review;
  /** The round that the card is compared with. */
  since?: string;
  /** The card's own label asks for the changes since the last review, so its change is shown only by opening it. */
  isAlwaysSince: boolean;
  hasForerunner?: boolean;
  reread(): void;
  open(word: string): void;
  compare(round: string | undefined): void;
}

/** A new commit may leave the diff as it is, so the choices are read again whenever the menu is hovered or focused. */
export function Switcher(props: Props): VNode | null {
  const { changes, review, since, isAlwaysSince, reread, open, compare } = props;
  const rounds = review.rounds.value
    .flatMap(({ id, time, change }, at) =>
      change ? { word: SINCE + id, label: `Since ${roundName(at + 1, time)}` } : [],
    )
    .reverse();
  if (rounds.length > 0 || since || props.hasForerunner)
    rounds[0] = { word: SINCE + LAST_ROUND, label: "Since the last review" };
  const current = changes.find((change) => change.current);
  if (!current && rounds.length === 0) return null;
  const options = (choices: readonly { word: string; label: string }[]): VNode[] =>
    choices.map(({ word, label }) => (
      <option key={word} value={word}>
        {label}
      </option>
    ));
  const { true: commits, false: others = [] } = Object.groupBy(changes, ({ kind }) => `${kind === "commit"}` as const);
  const own = current?.word ?? "";
  const shown = since ? SINCE + since : own;
  function choose(word: string): void {
    if (word.startsWith(SINCE)) compare(word.slice(SINCE.length));
    else if (word === own && !isAlwaysSince) compare(undefined);
    else open(word);
  }
  return (
    <select
      class="switcher"
      aria-label="Change to show"
      value={shown}
      onPointerEnter={reread}
      onFocus={reread}
      onChange={({ currentTarget }) => {
        choose(currentTarget.value);
        // If the choice opens, the card is remounted. If it fails, the menu must still name the change that is shown.
        currentTarget.value = shown;
      }}
    >
      {options(current || isAlwaysSince ? others : [{ word: "", label: "All changes" }])}
      {options(rounds)}
      {commits && <optgroup label="Commits">{options(commits)}</optgroup>}
    </select>
  );
}
