import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { usePage } from "../state/page.ts";
import { IconButton } from "../ui/icon.tsx";
import type { PendingProps } from "./props.ts";

export function QuestionItem({ item, answer }: PendingProps<"question">): VNode {
  const { link, screen } = usePage();
  const { id, machineId, session, pane, source, payload: question } = item;
  const { choices } = question;
  const [draft, setDraft] = useState(item.draft ?? "");

  function type(text: string): void {
    setDraft(text);
    link.call("pending.keepDraft", { id, draft: text }).catch(() => {});
  }

  function submit(event: Event): void {
    event.preventDefault();
    answer(draft);
  }

  return (
    <article class="notice question" aria-label={`Question from ${source}`}>
      <header>
        <button
          type="button"
          class="source"
          title="Show the pane"
          onClick={() => screen.show({ machine: machineId, session, pane })}
        >
          {source}
        </button>
        <IconButton icon="close" label="Dismiss the question" onClick={() => answer(null)} />
      </header>
      <h2>{question.question}</h2>
      {choices.length > 0 && (
        <div class="choices">
          {choices.map((choice) => (
            <button key={choice} type="button" class="button" onClick={() => answer(choice)}>
              {choice}
            </button>
          ))}
        </div>
      )}
      {question.text && (
        <form onSubmit={submit}>
          <textarea
            aria-label="Your answer"
            placeholder="Your answer"
            rows={1}
            value={draft}
            onInput={(event) => type(event.currentTarget.value)}
            onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
          />
          <button type="submit" class="button primary" disabled={draft.trim() === ""}>
            Send
          </button>
        </form>
      )}
    </article>
  );
}
