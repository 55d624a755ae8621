import type { VNode } from "preact";
import { useDraft } from "../state/drafts.ts";
import { useScreen } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Deadline } from "./deadline.tsx";
import { Ended } from "./ended.tsx";
import { ItemText } from "./item-text.tsx";
import { KeyedButton } from "./keyed-button.tsx";
import { answerDraftKey, type PendingProps } from "./props.ts";
import { TextBox } from "./text-box.tsx";
import "./question.css";

export function QuestionItem({ item, answer, ended, missed, inAgentRow }: PendingProps<"question">): VNode {
  const screen = useScreen();
  const { machineId, session, pane, source, deadline } = item;
  const { question, choices, text } = item.payload;
  const [draft, setDraft] = useDraft({ key: answerDraftKey(item), title: `Answer to: ${question.slice(0, 200)}` });

  async function submit(event?: Event): Promise<void> {
    event?.preventDefault();
    if (!ended && draft.trim() !== "" && (await answer(draft, answerDraftKey(item)))) setDraft("");
  }

  return (
    <article
      class="notice question"
      data-inline={inAgentRow || undefined}
      data-takes-files
      aria-label={`Question from ${source}`}
    >
      <header>
        <button
          type="button"
          class="source"
          title="Show who asks"
          onClick={() => screen.show({ machine: machineId, session, pane }, item.agentId)}
        >
          {inAgentRow ? (missed ? "Missed question" : "Asks you") : source}
        </button>
        {!ended && !missed && <Deadline deadline={deadline} />}
        <IconButton icon="close" label="Dismiss the question" onClick={() => answer(null)} />
      </header>
      <div class="asked">
        <ItemText text={question} />
        {ended && <Ended />}
        {missed}
        {choices.length > 0 && (
          <div class="choices">
            {choices.map((choice, at) => (
              <KeyedButton
                key={choice}
                press={letterOf(choice) ?? String(at + 1)}
                otherKey={String(at + 1)}
                disabled={ended}
                onClick={() => answer(choice)}
              >
                {choice}
              </KeyedButton>
            ))}
          </div>
        )}
        {text && (
          <form onSubmit={submit}>
            <TextBox
              label="Your answer"
              place={{ to: { item: item.id } }}
              text={draft}
              setText={setDraft}
              submit={submit}
            />
            <Button type="submit" primary disabled={ended || draft.trim() === ""}>
              Send
            </Button>
          </form>
        )}
      </div>
    </article>
  );
}

function letterOf(choice: string): string | undefined {
  return /^(yes|no)$/i.test(choice) ? choice.charAt(0).toLowerCase() : undefined;
}
