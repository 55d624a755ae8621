import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Question } from "../../store/questions.ts";
import { usePage } from "../state/page.ts";
import { IconButton } from "../ui/icon.tsx";

export function QuestionCard({ question }: { question: Question }): VNode {
  const { link, screen, attempt } = usePage();
  const { id, machineId, session, pane, source, choices } = question;
  const [draft, setDraft] = useState("");
  const answer = (text: string | null): void => attempt(link.call("questions.answer", { id, text }));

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
            onInput={(event) => setDraft(event.currentTarget.value)}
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
