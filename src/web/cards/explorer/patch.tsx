import type { VNode } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { withoutColours } from "../../../text/ansi.ts";
import { Hunks } from "../../diff/hunks.tsx";
import { parseLines } from "../../diff/lines.ts";
import { ViewportObserver } from "../../diff/viewport-observer.ts";
import { patchSections } from "./patch-sections.ts";
import "./patch.css";

/** Shows a patch file as a diff. */
export function Patch({ text }: { text: string }): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useMemo(() => new ViewportObserver(scroller), []);
  const sections = useMemo(
    () => patchSections(withoutColours(text)).map((section) => ({ ...section, lines: parseLines(section.hunks) })),
    [text],
  );
  return (
    <div ref={scroller} class="scroller patch-file">
      {sections.map(({ before, path, hunks, lines }, at) => (
        <section key={at}>
          {before && <pre>{before}</pre>}
          {lines ? <Hunks path={path} lines={lines} layout="unified" viewport={viewport} /> : <pre>{hunks}</pre>}
        </section>
      ))}
    </div>
  );
}
