import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { Markdown } from "../text/markdown.tsx";
import { EditView } from "./edit.tsx";
import { Fold } from "./fold.tsx";
import "./entry.css";

interface Props {
  entry: ChatEntry;
  /** Whether the entry's turn is still running. A tool call with no result in a finished turn was cut off. */
  live: boolean;
  viewport: ViewportObserver;
}

export function EntryView(props: Props): VNode {
  const { entry, live } = props;
  const running = live && entry.kind === "tool" && entry.failed === undefined;
  return useMemo(
    () => (
      <div data-id={entry.id} data-kind={entry.kind}>
        {contentOf(props, running)}
      </div>
    ),
    [entry, running],
  );
}

function contentOf({ entry, viewport }: Props, running: boolean): VNode {
  const { kind, text = "", tool, input, output, failed, edits } = entry;
  if (kind === "prompt" || kind === "note") return <p>{text}</p>;
  if (kind === "answer") return <Markdown text={text} />;
  if (kind === "thinking") {
    return (
      <Fold heading="Thinking">
        <Markdown text={text} />
      </Fold>
    );
  }
  const heading = (
    <>
      <b>{tool}</b>
      <span class="name">{text}</span>
      {failed && <span class="minus">failed</span>}
      {running && <span class="status working">running</span>}
      {failed === undefined && !running && <span class="minus">no result</span>}
    </>
  );
  return (
    <>
      <Fold heading={heading}>
        {input && <pre>{input}</pre>}
        {output ? <pre>{output}</pre> : <p>{running ? "No result so far" : "No output"}</p>}
      </Fold>
      {failed === false && edits?.map((edit, n) => <EditView key={n} edit={edit} viewport={viewport} />)}
    </>
  );
}
