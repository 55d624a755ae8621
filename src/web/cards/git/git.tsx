import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { BRANCH, parseGitArg, REVIEWED, UNCOMMITTED, wordFor } from "../../../text/git-arg.ts";
import { DiffReviewContext } from "../../diff/review/state.ts";
import { useReview } from "../../review/state.ts";
import { useBrowserState, useLink, useScreen, useToasts } from "../../state/parts.ts";
import { paneKey } from "../../state/world.ts";
import { Button } from "../../ui/button.tsx";
import type { PaneContentProps } from "../../ui/pane-props.ts";
import { Comparison } from "./comparison.tsx";
import { useDiffReview, useHeldFiles } from "./diff-review.ts";
import { DiffView } from "./diff-view.tsx";
import { NoFiles } from "./no-files.tsx";
import { FileSourceContext, type ShownDiff, useShownDiff } from "./shown-diff.ts";
import { LAST_ROUND, Switcher, useChoices } from "./switcher.tsx";
import "./git.css";

const UNREAD: ShownDiff = { id: "", files: [], generated: [], remarks: [], commits: { isBase: false }, partial: true };

/** Each window chooses for itself which round it compares a card with. The choice lasts for one branch. */
export function Git(props: PaneContentProps): VNode {
  const { iid, arg, scope } = props.pane;
  const key = `ovvi.git.since ${iid} ${arg} ${scope}`;
  const [, redraw] = useState({});
  const [ignoreSpace, setIgnoreSpace] = useState(false);
  const since = sessionStorage.getItem(key) ?? (parseGitArg(arg)?.change === REVIEWED ? LAST_ROUND : undefined);
  function compare(round: string | undefined): void {
    leaveControl();
    if (round) sessionStorage.setItem(key, round);
    else sessionStorage.removeItem(key);
    redraw({});
  }
  return <Change key={since} {...props} {...{ since, compare, ignoreSpace, setIgnoreSpace }} />;
}

interface Props extends PaneContentProps {
  since?: string;
  compare(round: string | undefined): void;
  ignoreSpace: boolean;
  setIgnoreSpace(ignored: boolean): void;
}

function Change({ at, pane, visible, since, compare, ignoreSpace, setIgnoreSpace }: Props): VNode {
  const link = useLink();
  const screen = useScreen();
  const { attempt } = useToasts();
  const { phone } = useBrowserState();
  const { change, fault, source } = useShownDiff(at, visible, { since, ignoreSpace });
  const { root, change: asked, base: givenBase } = parseGitArg(pane.arg) ?? { root: pane.arg, change: UNCOMMITTED };
  const review = useReview(pane.scope ?? "", visible);
  const shared = useDiffReview(at, review, root, change);
  const drawn = useHeldFiles(change, shared);
  const [choices, reread] = useChoices(
    at,
    visible && Boolean(change ?? fault),
    `${change?.branch} ${change?.base?.ref}`,
  );
  useEffect(() => screen.report(at, { error: fault }), [fault]);
  useLayoutEffect(() => review.noteShown(pane.iid ?? "", change?.id), [review, change?.id]);
  if (!change && !fault) return <p class="git-reading">Reading the changes…</p>;

  async function open(word: string): Promise<void> {
    compare(undefined);
    await link.call("cards.open", { at, words: ["git", root, word], how: "replace" });
  }
  async function chooseBase(ref: string | undefined): Promise<void> {
    await link.call("review.setBase", { scope: review.scope, ref });
    if (givenBase) await open(wordFor(BRANCH));
  }
  const isOffered =
    !since && (change?.hasForerunner || (pane.review && review.rounds.value.some((round) => round.change)));
  const offer = isOffered && (
    <Button primary onClick={() => compare(LAST_ROUND)}>
      Show changes since the last review
    </Button>
  );
  const notice = (
    <Comparison
      branch={change?.branch}
      base={change?.base}
      bases={since || asked === BRANCH ? choices.bases : undefined}
      chooseBase={(ref) => attempt(chooseBase(ref))}
      ignoreSpace={ignoreSpace}
      setIgnoreSpace={setIgnoreSpace}
    >
      {!phone.value && offer}
    </Comparison>
  );
  const switcher = (
    <Switcher
      {...{ changes: choices.changes, review, since, reread, compare }}
      hasForerunner={change?.hasForerunner}
      isAlwaysSince={asked === REVIEWED}
      open={(word) => attempt(open(word))}
    />
  );
  const placeName = `git ${paneKey(at)} ${pane.arg} ${since ?? ""}`;
  const whole = asked === BRANCH && !change?.base ? UNCOMMITTED : asked;
  const shown = !since ? whole : since === LAST_ROUND ? REVIEWED : "round";
  return (
    <DiffReviewContext value={shared}>
      <FileSourceContext value={source}>
        <DiffView
          key={placeName}
          placeName={placeName}
          change={drawn ?? UNREAD}
          fault={change?.files.length ? fault : undefined}
          root={root}
          review={review}
          switcher={switcher}
          notice={notice}
          preface={phone.value && offer}
          empty={<NoFiles change={shown} fault={fault} ignoreSpace={ignoreSpace} />}
        />
      </FileSourceContext>
    </DiffReviewContext>
  );
}

/** The focused control is about to be removed, so the pane takes the focus to keep the keys working. */
function leaveControl(): void {
  document.activeElement?.closest<HTMLElement>(".pane")?.focus();
}
