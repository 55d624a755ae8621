import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLink } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { useModule } from "../ui/use-module.ts";
import type { Review } from "./state.ts";
import "./last-round.css";

interface LastRound {
  /** The button that shows the changes. It is present while the text differs from the last reviewed text. */
  offer?: VNode;
  /** The diff, which is present while the button is pressed. */
  changes?: VNode;
  close?(): void;
}

/** Offers the changes to a text since its last review. `show` converts a text to the form that is displayed. */
export function useLastRound(review: Review, path: string, text?: string, show = (text: string) => text): LastRound {
  const link = useLink();
  const time = text === undefined ? undefined : review.round.value?.time;
  const [kept, setKept] = useState<{ time: number; text: string }>();
  const [openFor, setOpenFor] = useState<number>();
  useLayoutEffect(() => {
    if (time === undefined) return;
    return link.whileOpen(async (signal) => {
      const pieces = await Array.fromAsync(link.stream("review.earlier", { scope: review.scope }, signal));
      setKept({ time, text: pieces.join("").replaceAll("\r\n", "\n") });
    });
  }, [review, time]);
  const open = time !== undefined && openFor === time;
  const module = useModule(open, () => import("./text-changes.tsx"));

  const now = kept?.text && kept.time === time ? text?.replaceAll("\r\n", "\n") : undefined;
  if (!kept || now === undefined || now === kept.text) return {};
  const offer = (
    <div class="since-review">
      <Button aria-pressed={open} onClick={() => setOpenFor(open ? undefined : time)}>
        Changes since the last review
      </Button>
    </div>
  );
  if (!open || !module) return { offer };
  return {
    offer,
    close: () => setOpenFor(undefined),
    changes: <module.TextChanges review={review} path={path} before={kept.text} after={now} show={show} />,
  };
}
