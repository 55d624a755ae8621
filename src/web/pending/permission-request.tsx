import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PayloadOf } from "../../attention/kinds/table.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import type { Review } from "../review/state.ts";
import { hasHidden } from "../text/hidden.ts";
import { PermissionEdit } from "./permission-edit.tsx";
import { Plan } from "./permission-plan.tsx";
import { Revealed } from "./revealed.tsx";
import "./permission-request.css";

interface Props {
  payload: PayloadOf<"permission">;
  /** The review that holds the comments on the request's plan. */
  review: Review;
  /** Reports whether the end of the request has come into view. */
  setRead(read: boolean): void;
}

/** Shows in full what the agent wants to do. */
export function PermissionRequest({ payload: { command, plan, input, edits = [] }, review, setRead }: Props): VNode {
  const [scroller, end] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const texts = [command, input].filter((text) => text !== undefined);
  const all = [
    ...texts,
    plan?.replaceAll("\r\n", "\n") ?? "",
    ...edits.flatMap(({ path, hunks }) => [path, hunks.replaceAll("\r\n", "\n")]),
  ];
  // An edit is drawn anew once its file has been read, and may then show lines that it deletes.
  useLayoutEffect(() => {
    setRead(false);
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setRead(true),
    );
    observer.observe(end.current as Element);
    return () => observer.disconnect();
  }, [edits.map(({ hunks }) => hunks).join("")]);

  return (
    <>
      {all.some(hasHidden) && <p class="caution">It has hidden characters, shown by their codes.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div class={plan === undefined ? "whole" : "whole plan"} ref={scroller} tabIndex={0}>
        {plan !== undefined && <Plan review={review} plan={plan} />}
        {texts.map((text) => (
          <pre key={text}>
            <Revealed text={text} />
          </pre>
        ))}
        {edits.map((edit, at) => (
          <PermissionEdit key={at} edit={edit} viewport={viewport} />
        ))}
        <div class="end" ref={end} />
      </div>
    </>
  );
}
