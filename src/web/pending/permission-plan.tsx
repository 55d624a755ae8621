import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import { PLAN } from "../../comments/scope.ts";
import { useLastRound } from "../review/last-round.tsx";
import { OpenComments } from "../review/open-comments.tsx";
import { LooseThreads, scrollToComment, usePlaced } from "../review/placed.tsx";
import type { Review } from "../review/state.ts";
import { nameHidden } from "../text/hidden.ts";
import { useModule } from "../ui/use-module.ts";

interface Props {
  review: Review;
  plan: string;
}

/** Shows a plan that takes comments. The plan is plain text until the renderer has loaded, or if the renderer fails. */
export function Plan(props: Props): VNode {
  const [failed] = useErrorBoundary();
  return failed ? <pre>{revealed(props.plan)}</pre> : <ReviewedPlan {...props} />;
}

function ReviewedPlan({ review, plan }: Props): VNode {
  const module = useModule(true, () => import("../review/document.tsx"));
  const placed = usePlaced(review, PLAN, () => plan, [plan]);
  const { offer, changes } = useLastRound(review, PLAN, plan, revealed);
  if (!module) return <pre>{revealed(plan)}</pre>;
  // The changes go above the plan and do not replace it, so the end comes into view only after the whole plan.
  return (
    <>
      {offer}
      {changes}
      <OpenComments
        review={review}
        isDrawn={(comment) => placed.some((one) => one.comment === comment && one.span)}
        go={(comment) => scrollToComment(document.body, comment)}
      />
      <LooseThreads review={review} placed={placed.filter(({ span }) => !span)} />
      <module.ReviewedDocument review={review} path={PLAN} source={plan} text={revealed(plan)} placed={placed} />
    </>
  );
}

function revealed(plan: string): string {
  return nameHidden(plan.replaceAll("\r\n", "\n"));
}
