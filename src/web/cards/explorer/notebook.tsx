import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { messageOf } from "../../../protocol/errors.ts";
import { Markdown, type PathResolver } from "../../text/markdown.tsx";
import { parseCells } from "./cells.ts";
import "./notebook.css";

const MAX_CELLS = 2000;

/** A Jupyter notebook, with the outputs that it was saved with. */
export function Notebook({ text, file, anchor }: { text: string; file: PathResolver; anchor?: string }): VNode {
  const cells = useMemo(() => {
    try {
      return parseCells(text);
    } catch (error) {
      return messageOf(error);
    }
  }, [text]);
  if (typeof cells === "string") {
    return <p class="banner">This is not a notebook of format 4 ({cells}). Choose Source to read it.</p>;
  }
  return (
    <div class="notebook" data-document>
      {cells.length > MAX_CELLS && (
        <p class="banner">Only the first {MAX_CELLS.toLocaleString("en")} cells are shown.</p>
      )}
      {cells.slice(0, MAX_CELLS).map(({ label, source, outputs }, index) => (
        <section key={index} data-label={label}>
          <Markdown text={source} file={file} anchor={anchor} />
          {outputs.map((output, at) => (
            <div key={at} class="output">
              <Markdown text={output} file={file} />
            </div>
          ))}
        </section>
      ))}
    </div>
  );
}
