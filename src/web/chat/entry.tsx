import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { Markdown } from "../text/markdown.tsx";
import { EditView } from "./edit.tsx";
import { Fold } from "./fold.tsx";

interface Props {
  entry: ChatEntry;
  viewport: ViewportObserver;
}

export function EntryView(props: Props): VNode {
  const { entry } = props;
  return useMemo(() => <div data-kind={entry.kind}>{contentOf(props)}</div>, [entry]);
}

function contentOf({ entry, viewport }: Props): VNode {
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
      {failed === undefined && <span class="status working">running</span>}
    </>
  );
  return (
    <>
      <Fold heading={heading}>
        {input && <pre>{input}</pre>}
        {output ? <pre>{output}</pre> : <p>{failed === undefined ? "No result so far" : "No output"}</p>}
      </Fold>
      {!failed && edits?.map((edit, n) => <EditView key={n} edit={edit} viewport={viewport} />)}
    </>
  );
}
