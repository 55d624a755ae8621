import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { PayloadOf } from "../../attention/kinds/table.ts";
import { ViewportObserver } from "../diff/viewport-observer.ts";
import type { Review } from "../review/state.ts";
import { hasHidden } from "../text/hidden.ts";
import { useModule } from "../ui/use-module.ts";
import { Plan } from "./permission-plan.tsx";
import { Revealed } from "./revealed.tsx";
import "./permission-request.css";

interface Props {
  payload: PayloadOf<"permission">;
  /** The review that holds the comments on the request's plan. */
  review: Review;
  /** Called when the end of the request has come into view. */
  onRead(): void;
}

/** Shows in full what the agent wants to do. */
export function PermissionRequest({ payload: { command, plan, input, edits = [] }, review, onRead }: Props): VNode {
  const [scroller, end] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const texts = [command, input].filter((text) => text !== undefined);
  const all = [
    ...texts,
    plan?.replaceAll("\r\n", "\n") ?? "",
    ...edits.flatMap(({ path, hunks }) => [path, hunks.replaceAll("\r\n", "\n")]),
  ];
  useLayoutEffect(() => {
    const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && onRead());
    observer.observe(end.current as Element);
    return () => observer.disconnect();
  }, []);

  return (
    <>
      {all.some(hasHidden) && <p class="caution">It has hidden characters, shown by their codes.</p>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it */}
      <div class={plan === undefined ? "whole" : "whole plan"} ref={scroller} tabIndex={0}>
        {plan !== undefined && <Plan review={review} plan={plan} />}
        {texts.map((text) => (
          <Plain key={text} text={text} />
        ))}
        {edits.map(({ path, hunks }, at) => (
          <section key={at}>
            <h4>
              <Revealed text={path} />
            </h4>
            <Edit path={path} hunks={hunks} viewport={viewport} />
          </section>
        ))}
        <div class="end" ref={end} />
      </div>
    </>
  );
}

function Plain({ text }: { text: string }): VNode {
  return (
    <pre>
      <Revealed text={text} />
    </pre>
  );
}

type EditProps = { path: string; hunks: string; viewport: ViewportObserver };

/** Shows an edit as a diff, or as plain text until the code for diffs has loaded or if that code fails. */
function Edit(props: EditProps): VNode {
  const [failed] = useErrorBoundary();
  return failed ? <Plain text={props.hunks} /> : <Drawn {...props} />;
}

function Drawn({ path, hunks, viewport }: EditProps): VNode {
  const module = useModule(true, () => import("./diff-parts.ts"));
  const lines = useMemo(() => module?.wholeLines(hunks), [module, hunks]);
  if (!module || !lines) return <Plain text={hunks} />;
  return <module.Hunks path={path} lines={lines} layout="unified" viewport={viewport} />;
}
