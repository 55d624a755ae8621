import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { FileEdit } from "../../agents/model.ts";
import { Hunks } from "../diff/hunks.tsx";
import { type Line, parseLines } from "../diff/lines.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { Fold } from "./fold.tsx";
import { Printed } from "./printed.tsx";
import "./edit.css";

/** A diff with more lines than this starts folded. */
const OPEN_LINES = 40;

export function EditView({ edit: { path, hunks }, viewport }: { edit: FileEdit; viewport: ViewportObserver }): VNode {
  const lines = useMemo(() => parseLines(hunks), [hunks]);
  const count = (kind: Line["kind"]): number | undefined => lines?.filter((line) => line.kind === kind).length;
  const [added, removed] = [count("added"), count("removed")];
  const heading = (
    <>
      <span class="name" title={path}>
        {path.split("/").at(-1)}
      </span>
      {Boolean(added) && <span class="plus">+{added}</span>}
      {Boolean(removed) && <span class="minus">−{removed}</span>}
    </>
  );
  return (
    <div class="edit">
      <Fold heading={heading} startsOpen={lines !== undefined && lines.length > 0 && lines.length <= OPEN_LINES}>
        {!lines && <Printed text={hunks} />}
        {lines?.length === 0 && <p>This change has no lines, or too many to show.</p>}
        {lines && <Hunks path={path} lines={lines} layout="unified" viewport={viewport} />}
      </Fold>
    </div>
  );
}
