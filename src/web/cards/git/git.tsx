import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { DiffReviewContext } from "../../diff/review/state.ts";
import { useReview } from "../../review/state.ts";
import { useLink, useScreen, useToasts } from "../../state/parts.ts";
import { paneKey } from "../../state/world.ts";
import { Button } from "../../ui/button.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { useDiffReview } from "./diff-review.ts";
import { DiffView } from "./diff-view.tsx";
import { NoFiles } from "./no-files.tsx";
import { type ShownDiff, useShownDiff } from "./shown-diff.ts";
import { Switcher, useChoices } from "./switcher.tsx";
import "./git.css";

const UNREAD: ShownDiff = { files: [], generated: [], partial: true };

export function Git({ at, pane, visible }: PaneContentProps): VNode {
  const link = useLink();
  const screen = useScreen();
  const { attempt } = useToasts();
  const { change, fault } = useShownDiff(at, visible);
  const arg = pane.arg ?? "";
  const [, root = arg, shown = "uncommitted"] = /^(.*\/) ([\w.@]+)$/.exec(arg) ?? [];
  const review = useReview(pane.scope ?? "", visible);
  const shared = useDiffReview(at, review, root, change);
  const { choices, reread } = useChoices(at, visible && Boolean(change ?? fault), review.round.value?.time);
  useEffect(() => screen.report(at, { error: fault }), [fault]);
  if (!change && !fault) return <p class="git-reading">Reading the changes…</p>;

  function open(word: string): void {
    // The focused control is about to be removed, so the pane takes the focus to keep the keys working.
    document.activeElement?.closest<HTMLElement>(".pane")?.focus();
    attempt(link.call("cards.open", { at, words: ["git", root, word], how: "replace" }));
  }
  const sinceReview = choices.find(({ kind, current }) => kind === "reviewed" && !current);
  const notice = sinceReview && pane.review && (
    <p class="since-review">
      You have reviewed this repository before.
      <Button onClick={() => open(sinceReview.word)}>Show changes since the last review</Button>
    </p>
  );
  const placeName = `git ${paneKey(at)} ${arg}`;
  return (
    <DiffReviewContext value={shared}>
      <DiffView
        key={placeName}
        placeName={placeName}
        change={change ?? UNREAD}
        fault={change?.files.length ? fault : undefined}
        root={root}
        review={review}
        switcher={<Switcher choices={choices} reread={reread} open={open} />}
        notice={notice}
        empty={<NoFiles change={shown} fault={fault} />}
      />
    </DiffReviewContext>
  );
}
