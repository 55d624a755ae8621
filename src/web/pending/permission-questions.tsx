import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PayloadOf, PendingItem } from "../../attention/kinds/table.ts";
import { useDraft } from "../state/drafts.ts";
import { answerDraftKey } from "./props.ts";
import { Revealed } from "./revealed.tsx";
import { TextBox } from "./text-box.tsx";
import "./permission-questions.css";

type Question = NonNullable<PayloadOf<"permission">["questions"]>[number];

interface Props {
  item: PendingItem<"permission">;
  /** Reports a question's answer, which is an empty string while the question is unanswered. */
  onAnswer(question: string, answer: string): void;
  /** Sends the answers, if every question has one. */
  send(): void;
}

/** An agent's multiple-choice questions. */
export function PermissionQuestions({ item, onAnswer, send }: Props): VNode {
  const { questions = [] } = item.payload;
  return (
    <div class="questions">
      {questions.map((asked, at) => (
        <Choice
          key={at}
          asked={asked}
          itemId={item.id}
          draftKey={answerDraftKey(item, at)}
          firstKey={questions.slice(0, at).reduce((sum, { options }) => sum + options.length, 1)}
          onAnswer={onAnswer}
          send={send}
        />
      ))}
    </div>
  );
}

function Choice(
  props: Pick<Props, "onAnswer" | "send"> & { asked: Question; itemId: string; draftKey: string; firstKey: number },
): VNode {
  const { question, header, options, multiSelect } = props.asked;
  const [{ other, ticked }, choose] = useChoiceDraft(props.draftKey, props.asked);
  // In a single-choice question, a ticked option overrides the person's own words, which stay in the box.
  const own = multiSelect || ticked.length === 0 ? other.trim() : "";
  const labels = options.filter((_, at) => ticked.includes(at)).map(({ label }) => label);
  const answer = [...labels, own].filter(Boolean).join(", ");
  useLayoutEffect(() => props.onAnswer(question, answer), [answer]);

  function toggle(at: number): void {
    const others = multiSelect ? ticked.filter((each) => each !== at) : [];
    choose({ other, ticked: multiSelect && ticked.includes(at) ? others : [...others, at] });
  }
  const type = (text: string): void => choose({ other: text, ticked: multiSelect ? ticked : [] });

  const element = useRef<HTMLFieldSetElement>(null);
  function submit(): void {
    const open = element.current?.parentElement?.querySelector(".choice:not([data-answered])");
    if (open) open.querySelector("textarea")?.focus();
    else props.send();
  }

  return (
    <fieldset
      class="choice"
      ref={element}
      data-answered={answer !== "" || undefined}
      data-takes-files
      data-own={own !== "" || undefined}
    >
      <legend>
        {header && <span class="source">{header}</span>}
        <Revealed text={question} />
      </legend>
      {options.map(({ label, description, preview }, at) => (
        <div key={at} class="option">
          <label data-key={props.firstKey + at < 10 ? props.firstKey + at : undefined}>
            <input
              type={multiSelect ? "checkbox" : "radio"}
              checked={ticked.includes(at)}
              onChange={() => toggle(at)}
            />
            <span>
              <Revealed text={label} />
              {description && <span class="source">{description}</span>}
            </span>
          </label>
          {preview && <Preview label={label} text={preview} />}
        </div>
      ))}
      <TextBox
        label="Another answer"
        place={{ to: { item: props.itemId }, part: props.draftKey }}
        text={other}
        setText={type}
        submit={submit}
      />
    </fieldset>
  );
}

/** A preview is a sketch or a piece of code, so it keeps its columns. A fence around all of it says only that. */
function Preview({ label, text }: { label: string; text: string }): VNode {
  const fenced = /^```\w*\n((?:(?!```)[\s\S])*)\n```\s*$/.exec(text)?.[1];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <figure class="option-preview" tabIndex={0} aria-label={`Preview of ${label}`}>
      <pre>
        <Revealed text={fenced ?? text} />
      </pre>
    </figure>
  );
}

interface Chosen {
  /** The person's own words. */
  other: string;
  ticked: number[];
}

/** Stores the ticks and the words as one draft. The ticked labels follow the words, so the inbox can show them too. */
function useChoiceDraft(key: string, { question, options }: Question): [Chosen, (chosen: Chosen) => void] {
  const [text, setText, meta] = useDraft({ key, title: `Answer to: ${question.slice(0, 200)}` });
  const { ticked = [], length }: { ticked?: number[]; length?: number } = JSON.parse(meta ?? "{}");
  function choose({ other, ticked }: Chosen): void {
    const labels = ticked.map((at) => `\n☑ ${options[at]?.label}`).join("");
    setText(other + labels, JSON.stringify({ ticked, length: other.length }));
  }
  return [{ other: text.slice(0, length), ticked }, choose];
}
