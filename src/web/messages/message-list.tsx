import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { MessageView } from "../../agents/messages/views.ts";
import { MESSAGE_WORDS, type MessageState } from "../../protocol/message-state.ts";
import type { OwnMessage } from "../state/outgoing.ts";
import { useLink, useOutgoing, useToasts } from "../state/parts.ts";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy-text.ts";
import "./message-list.css";

const ARRIVING_MS = 1000;

interface Props {
  messages: readonly MessageView[];
  /** The key of the agent's box. Messages whose agent has gone have none. */
  box?: string;
  /** Whether the text is on the screen already, as a prompt of the conversation. */
  isShown?(message: MessageView): boolean;
}

/** Shows messages with what has become of each, and then those of the box that the listener has yet to store. */
export function MessageList({ messages, box, isShown }: Props): VNode | null {
  const own = useOutgoing().all.value.filter(
    (one) => one.box === box && !one.back && !messages.some(({ id }) => id === one.id),
  );
  const arriving = useArriving(messages);
  const listed = messages.filter((one) => one.state !== "delivered" || !isShown || (arriving(one) && !isShown(one)));
  if (listed.length + own.length === 0) return null;
  return (
    <ul class="messages" aria-label="Your messages" data-steady>
      {listed.map((message) => (
        <Listed
          key={message.id}
          message={message}
          box={box}
          bare={message.state === "handed_over" && isShown?.(message)}
        />
      ))}
      {own.map((message) => (
        <Unstored key={message.id} message={message} />
      ))}
    </ul>
  );
}

/** Returns a test of whether a message was on its way a moment ago, so that the conversation may not show it yet. */
function useArriving(messages: readonly MessageView[]): (message: MessageView) => boolean {
  const open = messages.flatMap(({ id, state }) => (state === "delivered" ? [] : id)).join();
  const [earlier, setEarlier] = useState(open);
  useEffect(() => {
    const timer = setTimeout(
      () => setEarlier(open),
      earlier.split(",").every((id) => open.includes(id)) ? 0 : ARRIVING_MS,
    );
    return () => clearTimeout(timer);
  }, [open]);
  return ({ id }) => earlier.includes(id);
}

function Listed({ message, box, bare }: { message: MessageView; box?: string; bare?: boolean }): VNode {
  const link = useLink();
  const outgoing = useOutgoing();
  const { attempt } = useToasts();
  const { machine, id, state, isOurs, text, why } = message;
  const ref = { machine, id };
  const isOver = state === "returned" || state === "unsure";

  async function takeBack(to?: string): Promise<void> {
    const whole = await link.call("messages.takeBack", ref);
    if (to) outgoing.giveBack(to, whole);
    // A message that never left the listener is gone already.
    await link.call("messages.discard", ref).catch(() => {});
  }
  return (
    <Bubble text={bare ? "" : text} state={state} why={box ? why : `It was for ${message.to}. ${why ?? ""}`}>
      {isOurs && box && <Button onClick={() => attempt(takeBack(box))}>Edit</Button>}
      {!box && <CopyButton text={() => link.call("messages.text", ref)} />}
      {isOurs && <Button onClick={() => attempt(takeBack())}>{isOver ? "Discard" : "Take back"}</Button>}
    </Bubble>
  );
}

/** A message that this browser holds. One that was refused shows here only while its box is not on the screen. */
export function Unstored({ message: { id, text, tried, back } }: { message: OwnMessage }): VNode {
  const outgoing = useOutgoing();
  const isOpen = useLink().state.value === "open";
  const why = back ? back.why : isOpen ? undefined : "It is sent once this window is connected again.";
  return (
    <Bubble text={text} state={back ? "returned" : "waiting"} why={why}>
      {back && <CopyButton text={async () => text} />}
      {back && <Button onClick={() => outgoing.remove(id)}>Discard</Button>}
      {!back && !tried && !isOpen && <Button onClick={() => outgoing.takeBack(id)}>Edit</Button>}
    </Bubble>
  );
}

function Bubble({
  text,
  state,
  why,
  children,
}: {
  text: string;
  state: MessageState;
  why?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <li data-message={state}>
      {text && <p class="text">{text}</p>}
      <div class="standing">
        <p role="status">
          <b>{MESSAGE_WORDS[state]}.</b> {why}
        </p>
        {children}
      </div>
    </li>
  );
}

function CopyButton({ text }: { text(): Promise<string> }): VNode {
  const { attempt, toast } = useToasts();
  return <Button onClick={() => attempt(copyText(text()).then(() => toast("Copied.")))}>Copy</Button>;
}
