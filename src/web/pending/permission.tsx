import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { PayloadOf } from "../../attention/kinds/table.ts";
import { PLAN, scopeOf } from "../../comments/scope.ts";
import { ReviewBar } from "../review/bar.tsx";
import { useReview } from "../review/state.ts";
import { useDraft } from "../state/drafts.ts";
import { useDrafts, useHome, useRouter } from "../state/parts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Icon } from "../ui/icon.tsx";
import { Ended } from "./ended.tsx";
import { KeyedButton } from "./keyed-button.tsx";
import { AlwaysRules } from "./permission-always.tsx";
import { Purpose, Said } from "./permission-context.tsx";
import { PermissionQuestions } from "./permission-questions.tsx";
import { PermissionRequest } from "./permission-request.tsx";
import { answerDraftKey, type PendingProps } from "./props.ts";
import { Revealed } from "./revealed.tsx";
import { TextBox } from "./text-box.tsx";
import "./permission.css";

const SHORT_COMMAND = /^.{0,120}$/;

export function PermissionItem(props: PendingProps<"permission">): VNode {
  const { item, answer, ended, place, inAgentRow, isSteady } = props;
  const home = useHome();
  const drafts = useDrafts();
  const router = useRouter();
  const { payload, source } = item;
  const { title, summary, said, questions, tooLarge, always = [] } = payload;
  const [message, setMessage] = useDraft({
    key: answerDraftKey(item),
    title: `Reason to deny: ${summary.slice(0, 200)}`,
  });
  const reason = useRef<HTMLDivElement>(null);
  const [read, setRead] = useState(false);
  const [rulesOpen, setRulesOpen] = useState(false);
  const [answers, setAnswers] = useState<Record<string, string>>({});
  // The corner has room for a short command. For anything more it sends the person to the home view.
  const brief = place === "corner";
  const summarized = tooLarge || (brief && payload.command === undefined);
  // An agent that is allowed gets no words, so Allow waits until a reason to deny has been cleared.
  const hasReason = message.trim() !== "";
  const ready = !summarized && !hasReason && (questions?.every(({ question }) => answers[question]) ?? read);
  const isPlan = payload.plan !== undefined && !summarized;
  const planReview = useReview(scopeOf(item.machineId, PLAN, payload.agent), isPlan);
  // An "Allow always" button would not send the plan's comments, so a plan with comments has no such button.
  const offersAlways = always.length > 0 && !brief && !summarized && !(isPlan && planReview.unsent.value.length > 0);
  const hasHeader = place !== "home" || isPlan;

  async function allow(always?: number): Promise<void> {
    if (ended || !ready || !(await answer({ behavior: "allow", always, answers: questions && answers }))) return;
    for (const at of questions?.keys() ?? []) drafts.drop(answerDraftKey(item, at));
  }
  async function deny(): Promise<void> {
    if (!ended && (await answer({ behavior: "deny", message }, answerDraftKey(item)))) setMessage("");
  }
  function review(): void {
    router.closePanel();
    home.show(item.id);
  }

  const dismiss = <IconButton icon="close" label="Leave it to the terminal" onClick={() => answer(null)} />;
  const unfoldRules = offersAlways && (
    <Button class="unfold-rules" data-key="a" aria-expanded={rulesOpen} onClick={() => setRulesOpen(!rulesOpen)}>
      Always…
      <Icon name="chevron" />
    </Button>
  );
  const decision = (
    <div class="decision">
      {!summarized && (
        <KeyedButton primary press="y" disabled={ended || !ready} onClick={() => isSteady() && allow()}>
          {questions ? "Send" : "Allow"}
        </KeyedButton>
      )}
      <KeyedButton press="n" disabled={ended} onClick={deny}>
        Deny
      </KeyedButton>
      {unfoldRules}
      <IconButton
        icon="reason"
        label="Give a reason for denying it"
        onClick={() => reason.current?.querySelector("textarea")?.focus()}
      />
      {place === "home" ? (
        dismiss
      ) : (
        <Button primary={brief && !ready} class="review" onClick={review}>
          Review
        </Button>
      )}
    </div>
  );

  return (
    <article class="notice question permission" aria-label={`Permission for ${source}`}>
      {hasHeader && (
        <header>
          <h2>{place === "home" ? "Asks you to review its plan" : "Asks for permission"}</h2>
          {dismiss}
        </header>
      )}
      {!inAgentRow && <p class="source">{source}</p>}
      <div class="call-context">
        {said && <Said text={said} />}
        {!questions && payload.plan === undefined && <Purpose payload={payload} />}
      </div>
      <div class="request" data-short={isShort(payload) || undefined}>
        {summarized ? (
          <p class="detail">
            <Revealed text={summary} />
          </p>
        ) : questions ? (
          <PermissionQuestions
            item={item}
            onAnswer={(to, text) => setAnswers((all) => ({ ...all, [to]: text }))}
            send={() => allow()}
          />
        ) : (
          <PermissionRequest payload={payload} review={planReview} setRead={setRead} />
        )}
        {tooLarge && <p class="caution">This is too large to show whole, so you can allow it only in its terminal.</p>}
        {ended && <Ended />}
        {isPlan ? (
          <ReviewBar scope={planReview.scope} title={title} item={ended ? undefined : item.id} unread={!read} />
        ) : (
          decision
        )}
      </div>
      {!brief && !summarized && !questions && !read && (
        <p class="source unread">Scroll to its end to {isPlan ? "approve" : "allow"} it.</p>
      )}
      {!summarized && questions && questions.length > 1 && (
        <p class="source">
          {questions.filter(({ question }) => answers[question]).length} of {questions.length} questions answered
        </p>
      )}
      {isPlan && unfoldRules}
      {offersAlways && rulesOpen && (
        <AlwaysRules rules={always} disabled={ended || !ready} accept={(at) => isSteady() && allow(at)} />
      )}
      {!isPlan && (
        <div class="reason" ref={reason} data-empty={message === "" || undefined}>
          <TextBox
            label="Why you deny it (optional)"
            place={{ to: { item: item.id } }}
            text={message}
            setText={setMessage}
            submit={deny}
          />
          <p class="source">These words go only with Deny. To allow it, leave the box empty.</p>
        </div>
      )}
    </article>
  );
}

/** Whether the request leaves room for the buttons beside it. */
function isShort({ command, input }: PayloadOf<"permission">): boolean {
  return command !== undefined && input === undefined && SHORT_COMMAND.test(command);
}
