import type { VNode } from "preact";
import type { ChatEntry } from "../../agents/model.ts";
import type { ViewportObserver } from "../diff/viewport-observer.ts";
import { Tail } from "../ui/tail.tsx";
import { EditView } from "./edit.tsx";
import { Fold } from "./fold.tsx";
import { Printed } from "./printed.tsx";
import { isCommand } from "./run-summary.ts";
import "./call.css";

/** What is said of a call that has no result. It waits while the agent needs the person, and was cut off once its turn is over. */
export type Unended = "running" | "waiting" | "no result";
const CLASSES: Record<Unended, string> = {
  running: "status working",
  waiting: "status needs_you",
  "no result": "minus",
};

/** A command of this length fits in its heading on any screen. */
const HEADING_CHARACTERS = 20;

interface Props {
  entry: ChatEntry;
  unended: Unended;
  viewport: ViewportObserver;
}

/** A tool's call with its result. The person's own command starts unfolded, since they ran it for its output. */
export function Call({ entry, unended, viewport }: Props): VNode {
  const { text, tool, input, output, failed, denied, answers, edits, images, byPerson } = entry;
  const isPending = failed === undefined && unended !== "no result";
  const isInHeading = input === text && (input ?? "").length <= HEADING_CHARACTERS;
  const heading = (
    <>
      <b>{byPerson ? "You ran" : tool}</b>
      {text?.startsWith("/") && !isCommand(entry) ? <Tail class="name">{text}</Tail> : <span class="name">{text}</span>}
      {failed && <span class="minus">{denied ? "denied" : "failed"}</span>}
      {failed === undefined && <span class={CLASSES[unended]}>{unended}</span>}
    </>
  );
  return (
    <>
      <Fold heading={heading} startsOpen={byPerson}>
        {input && !isInHeading && <Printed text={input} wraps />}
        {output && <Printed text={output} wraps={!isCommand(entry)} />}
        {!output && !images && <p>{isPending ? "No result so far" : "No output"}</p>}
      </Fold>
      {answers && (
        <dl class="given-answers">
          {answers.map(({ question, answer }) => (
            <div key={question}>
              <dt>{question}</dt>
              <dd>{answer || "No answer"}</dd>
            </div>
          ))}
        </dl>
      )}
      {failed === false && edits?.map((edit, n) => <EditView key={n} edit={edit} viewport={viewport} />)}
    </>
  );
}
