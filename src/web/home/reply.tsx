import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ReachableAgent } from "../../agents/messages/views.ts";
import { waits } from "../../protocol/agent-state.ts";
import { boxOf } from "../messages/box.ts";
import { Composer } from "../messages/composer.tsx";
import { MessageList } from "../messages/message-list.tsx";
import { useDrafts, useHome, useOutgoing } from "../state/parts.ts";
import { type Row, rowIdentity } from "../state/rows.ts";

interface Props {
  row: Row;
  agent: ReachableAgent;
  /** How often the person has asked for the box. Each time gives it the focus. */
  asked: number;
  /** Shows the box unasked. */
  offered: boolean;
}

/** A row's messages and its box. The box shows while it is wanted or in use. */
export function Reply({ row, agent, asked, offered }: Props): VNode {
  const home = useHome();
  const frame = useRef<HTMLDivElement>(null);
  const [heading, identity] = [boxOf(agent), rowIdentity(row)];
  const hasDraft = useDrafts().listed.value.some(({ key }) => key === heading.key);
  const hasOwn = useOutgoing().all.value.some(({ box }) => box === heading.key);
  const shown = offered || asked > 0 || hasDraft || hasOwn || home.replyingTo.value === identity;

  function noteFocus(): void {
    if (frame.current?.querySelector("textarea") === document.activeElement) home.replyingTo.value = identity;
    else if (home.replyingTo.peek() === identity && !frame.current?.contains(document.activeElement))
      home.replyingTo.value = undefined;
  }
  useLayoutEffect(() => void (asked > 0 && frame.current?.querySelector("textarea")?.focus()), [asked]);
  useLayoutEffect(() => () => void queueMicrotask(noteFocus), []);

  return (
    <div class="reply" ref={frame} onFocusIn={noteFocus} onFocusOut={() => setTimeout(noteFocus)}>
      {/* An agent that waits again has answered what was delivered, which would read as unanswered below its answer. */}
      <MessageList
        messages={agent.messages}
        box={heading.key}
        isShown={({ state }) => state === "delivered" && waits(row)}
      />
      {shown && <Composer compact agent={agent} heading={heading} />}
    </div>
  );
}
