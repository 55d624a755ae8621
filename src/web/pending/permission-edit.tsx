import type { VNode } from "preact";
import { useErrorBoundary, useMemo } from "preact/hooks";
import type { AskedEdit } from "../../attention/kinds/permission.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { useModule } from "../ui/use-module.ts";
import { Revealed } from "./revealed.tsx";

interface Props {
  edit: AskedEdit;
  viewport: ViewportObserver;
}

/** Shows an edit as a diff, or as plain text until the code for diffs has loaded or if that code fails. */
export function PermissionEdit({ edit, viewport }: Props): VNode {
  const [failed] = useErrorBoundary();
  return (
    <section data-unnumbered={!edit.numbered || undefined}>
      <header>
        <code>
          <Revealed text={edit.path} />
        </code>
        {edit.note && <span class="source">{edit.note}</span>}
      </header>
      {failed ? <PlainEdit edit={edit} /> : <DrawnEdit edit={edit} viewport={viewport} />}
    </section>
  );
}

function PlainEdit({ edit: { hunks, numbered } }: Pick<Props, "edit">): VNode {
  return (
    <pre>
      <Revealed text={numbered ? hunks : hunks.replace(/(?<=^|\n)@@ .*/g, "@@")} />
    </pre>
  );
}

function DrawnEdit({ edit, viewport }: Props): VNode {
  const { path, hunks, numbered } = edit;
  const module = useModule(true, () => import("./diff-parts.ts"));
  // Without true numbers no gap can be worked out between two hunks, so each is drawn apart.
  const parts = useMemo(
    () => (numbered ? [hunks] : hunks.split(/(?<=\n)(?=@@ )/)).map((part) => module?.wholeLines(part)),
    [module, hunks, numbered],
  );
  if (!module || !parts.every((lines) => lines !== undefined)) return <PlainEdit edit={edit} />;
  return (
    <>
      {parts.map((lines, at) => (
        <module.Hunks key={at} path={path} lines={lines} layout="unified" viewport={viewport} />
      ))}
    </>
  );
}
