import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PLAN, scopeOf } from "../../comments/scope.ts";
import { ReviewBar } from "../review/bar.tsx";
import { useReview } from "../review/state.ts";
import { useDraft } from "../state/drafts.ts";
import { useDrafts, useHome, useRouter } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Ended } from "./ended.tsx";
import { KeyedButton } from "./keyed-button.tsx";
import { PermissionQuestions } from "./permission-questions.tsx";
import { PermissionRequest } from "./permission-request.tsx";
import { answerDraftKey, type PendingProps } from "./props.ts";
import { Revealed } from "./revealed.tsx";
import { TextBox } from "./text-box.tsx";
import "./permission.css";

export function PermissionItem({
  item,
  answer,
  ended,
  place,
  inAgentRow,
  isSteady,
}: PendingProps<"permission">): VNode {
  const home = useHome();
  const drafts = useDrafts();
  const router = useRouter();
  const { payload, source } = item;
  const { tool, title, summary, questions, tooLarge, always = [] } = payload;
  const [message, setMessage] = useDraft({
    key: answerDraftKey(item),
    title: `Reason to deny: ${summary.slice(0, 200)}`,
  });
  const [read, setRead] = useState(false);
  const [answers, setAnswers] = useState<Record<string, string>>({});
  // The corner has room for a short command. For anything more it sends the person to the home view.
  const brief = place === "corner";
  const summarized = tooLarge || (brief && payload.command === undefined);
  const ready = !summarized && (questions?.every(({ question }) => answers[question]) ?? read);
  const isPlan = payload.plan !== undefined && !summarized;
  const planReview = useReview(scopeOf(item.machineId, PLAN, payload.agent), isPlan);
  // An "Allow always" button would not send the plan's comments, so a plan with comments has no such button.
  const offersAlways = !brief && !summarized && !(isPlan && planReview.unsent.value.length > 0);

  async function allow(always?: number): Promise<void> {
    if (!isSteady() || !(await answer({ behavior: "allow", always, answers: questions && answers }))) return;
    for (const at of questions?.keys() ?? []) drafts.drop(answerDraftKey(item, at));
  }
  async function deny(): Promise<void> {
    if (!ended && (await answer({ behavior: "deny", message }, answerDraftKey(item)))) setMessage("");
  }
  function review(): void {
    router.closePanel();
    home.show(home.rows.value.find(({ items }) => items.includes(item)));
  }

  return (
    <article class="notice question permission" aria-label={`Permission for ${source}`}>
      <header>
        <h2>
          {place !== "home"
            ? title
            : questions
              ? "Asks you"
              : isPlan
                ? "Asks you to review its plan"
                : `Wants to use ${tool}`}
        </h2>
        <IconButton icon="close" label="Leave it to the terminal" onClick={() => answer(null)} />
      </header>
      {!inAgentRow && <p class="source">{source}</p>}
      {summarized ? (
        <p class="detail">
          <Revealed text={summary} />
        </p>
      ) : questions ? (
        <PermissionQuestions item={item} onAnswer={(to, text) => setAnswers((all) => ({ ...all, [to]: text }))} />
      ) : (
        <PermissionRequest payload={payload} review={planReview} onRead={() => setRead(true)} />
      )}
      {tooLarge && <p class="caution">This is too large to show whole, so you can allow it only in its terminal.</p>}
      {ended && <Ended />}
      {isPlan ? (
        <ReviewBar scope={planReview.scope} title={title} item={ended ? undefined : item.id} unread={!read} />
      ) : (
        <div class="decision">
          {!summarized && (
            <KeyedButton primary press="y" disabled={ended || !ready} onClick={() => allow()}>
              {questions ? "Send" : "Allow"}
            </KeyedButton>
          )}
          <KeyedButton press="n" disabled={ended} onClick={deny}>
            Deny
          </KeyedButton>
          {(!brief || message !== "") && (
            <TextBox
              label="Why you deny it (optional)"
              place={{ to: { item: item.id } }}
              text={message}
              setText={setMessage}
              submit={deny}
            />
          )}
          {place !== "home" && (
            <Button primary={brief && !ready} class="review" onClick={review}>
              Review
            </Button>
          )}
        </div>
      )}
      {!brief && !summarized && !questions && !read && (
        <p class="source">Scroll to its end to {isPlan ? "approve" : "allow"} it.</p>
      )}
      {offersAlways &&
        always.map(({ label }, at) => (
          <p key={at} class="always">
            <KeyedButton
              press={String(at + 1)}
              label={`Allow always: ${label}`}
              disabled={ended || !ready}
              onClick={() => allow(at)}
            >
              Allow always
            </KeyedButton>
            <span>
              <Revealed text={label} />
            </span>
          </p>
        ))}
    </article>
  );
}
