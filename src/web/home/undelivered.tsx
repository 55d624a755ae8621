import type { VNode } from "preact";
import { MessageList, Unstored } from "../messages/message-list.tsx";
import { useDrafts, useOutgoing, useWorld } from "../state/parts.ts";

/** Lists the person's messages that have no agent's row to show in. */
export function Undelivered(): VNode | null {
  const strays = useWorld().strays.value;
  const boxes = useDrafts().inUse.value;
  const own = useOutgoing().all.value.filter(({ box, stored }) => !stored && !boxes.includes(box));
  if (strays.length + own.length === 0) return null;
  return (
    <section class="undelivered" aria-label="Messages that were not delivered">
      <MessageList messages={strays} />
      <ul class="messages">
        {own.map((message) => (
          <Unstored key={message.id} message={message} />
        ))}
      </ul>
    </section>
  );
}
