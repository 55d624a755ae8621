import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLink } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { useModule } from "../ui/use-module.ts";
import { roundName } from "./names.ts";
import type { Review } from "./state.ts";
import "./last-round.css";

interface LastRound {
  /** The button that shows the changes. It is present while there is a round from which the text may differ. */
  offer?: VNode;
  /** The diff, which is present while the button is pressed. */
  changes?: VNode;
  close?(): void;
}

/** Offers the changes to a text since any round of its review. `show` converts a text to the form that is displayed. */
export function useLastRound(review: Review, path: string, text?: string, show = (text: string) => text): LastRound {
  const link = useLink();
  const rounds = text === undefined ? [] : review.rounds.value;
  const choices = rounds.flatMap(({ id, time, hasText }, at) => (hasText ? { id, name: roundName(at + 1, time) } : []));
  const last = choices.at(-1)?.id;
  /** The choice lasts until there is another round. */
  const [opened, setOpened] = useState<{ round: string; last?: string }>();
  const open = last !== undefined && opened?.last === last;
  const round = open ? opened.round : last;
  const [kept, setKept] = useState<{ round: string; text: string }>();
  useLayoutEffect(() => {
    if (round === undefined) return;
    return link.whileOpen(async (signal) => {
      const pieces = await Array.fromAsync(link.stream("review.earlier", { scope: review.scope, round }, signal));
      setKept({ round, text: pieces.join("").replaceAll("\r\n", "\n") });
    });
  }, [review, round]);
  const module = useModule(open, () => import("./text-changes.tsx"));

  const now = text?.replaceAll("\r\n", "\n");
  if (!kept || !round || now === undefined || (now === kept.text && choices.length === 1)) return {};
  const offer = (
    <div class="since-review">
      <Button aria-pressed={open} onClick={() => setOpened(open ? undefined : { round, last })}>
        {round === last ? "Changes since the last review" : "Changes since"}
      </Button>
      {open && choices.length > 1 && (
        <select
          aria-label="Round to compare with"
          value={round}
          onChange={({ currentTarget }) => setOpened({ round: currentTarget.value, last })}
        >
          {choices.toReversed().map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
      )}
    </div>
  );
  const note = rounds.find(({ id }) => id === kept.round)?.note;
  if (!open || !module) return { offer };
  return {
    offer,
    close: () => setOpened(undefined),
    changes: <module.TextChanges review={review} path={path} note={note} before={kept.text} after={now} show={show} />,
  };
}
