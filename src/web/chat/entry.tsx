import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { ChatEntry } from "../../agents/model.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { CopyButton } from "../text/copy-button.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Call, type Unended } from "./call.tsx";
import { Fold } from "./fold.tsx";
import { Images } from "./images.tsx";
import { Printed } from "./printed.tsx";
import { Prompt } from "./prompt.tsx";
import "./entry.css";

interface Props {
  entry: ChatEntry;
  unended: Unended;
  inRun: boolean;
  viewport: ViewportObserver;
}

export function EntryView(props: Props): VNode {
  const { entry, unended, inRun } = props;
  return useMemo(
    () => (
      <div
        data-id={entry.id}
        data-kind={entry.kind}
        data-in-run={inRun || undefined}
        data-by-person={entry.byPerson || undefined}
      >
        {contentOf(props)}
        {entry.images && <Images images={entry.images} />}
      </div>
    ),
    [entry, inRun, entry.kind === "tool" && entry.failed === undefined && unended],
  );
}

function contentOf({ entry, unended, viewport }: Props): VNode | undefined {
  const { kind, text = "" } = entry;
  switch (kind) {
    case "prompt":
      return text.trim() ? <Prompt text={text} /> : undefined;
    case "note":
      return <p>{text}</p>;
    case "output":
      return <Printed text={text} />;
    case "answer":
      return (
        <>
          <Markdown text={text} copiesCode />
          <CopyButton label="Copy the answer" text={text} />
        </>
      );
    case "thinking":
      return (
        <Fold heading="Thinking">
          <Markdown text={text} copiesCode />
        </Fold>
      );
    case "tool":
      return <Call entry={entry} unended={unended} viewport={viewport} />;
    case "images":
      return undefined;
  }
}
