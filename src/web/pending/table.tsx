import type { FunctionComponent, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PendingItem, PendingKindName } from "../../attention/kinds/table.ts";
import { messageOf } from "../../protocol/errors.ts";
import { useBrowserState, useHome, useLink, useToasts, useUploads, useWorld } from "../state/parts.ts";
import { STEADY_MS } from "../ui/steady-clicks.ts";
import { useSteady } from "../ui/use-steady.ts";
import { BrowseItem } from "./browse.tsx";
import { confirmation } from "./confirmation.ts";
import { ConsentItem } from "./consent.tsx";
import { CopyItem } from "./copy.tsx";
import { EditItem } from "./edit.tsx";
import { ForwardItem } from "./forward.tsx";
import { partFor, scrollText } from "./item-keys.ts";
import { useLateAnswer } from "./late-answer.tsx";
import { PermissionItem } from "./permission.tsx";
import type { ItemPlace, PendingProps } from "./props.ts";
import { QuestionItem } from "./question.tsx";
import { ReviewItem } from "./review.tsx";
import "./table.css";

const COMPONENTS: { [Name in PendingKindName]: FunctionComponent<PendingProps<Name>> } = {
  question: QuestionItem,
  consent: ConsentItem,
  copy: CopyItem,
  browse: BrowseItem,
  edit: EditItem,
  forward: ForwardItem,
  permission: PermissionItem,
  review: ReviewItem,
};

/** A pending item of any kind. It takes no click until it has stood still for a moment, so none is answered unread. */
export function Pending<Name extends PendingKindName>({
  item,
  place,
}: {
  item: PendingItem<Name>;
  place: ItemPlace;
}): VNode {
  const link = useLink();
  const world = useWorld();
  const home = useHome();
  const uploads = useUploads();
  const { phone } = useBrowserState();
  const { toast } = useToasts();
  const element = useRef<HTMLFieldSetElement>(null);
  const { steady, checkSteady } = useSteady(element);
  const Component: FunctionComponent<PendingProps<Name>> = COMPONENTS[item.kind];
  const late = useLateAnswer(item.id);
  const ended = !late && !world.pending.value.some(({ id }) => id === item.id);
  const inAgentRow = place === "home" && world.agents.value.some(({ id }) => id === item.agentId);

  const focusedAt = useRef(Number.NEGATIVE_INFINITY);
  const isSteady = (): boolean => checkSteady() && performance.now() - focusedAt.current >= STEADY_MS;

  function press(event: KeyboardEvent): void {
    scrollText(event);
    const part = place === "home" ? partFor(event) : undefined;
    if (!part) return;
    event.preventDefault();
    if (part instanceof HTMLTextAreaElement) part.focus();
    else if (isSteady()) part.click();
  }

  function noteTyping(): void {
    const box = document.activeElement;
    if (box instanceof HTMLTextAreaElement && element.current?.contains(box))
      world.typingIn.value = item as PendingItem;
    else if (world.typingIn.peek()?.id === item.id) world.typingIn.value = undefined;
  }
  useLayoutEffect(() => () => void queueMicrotask(noteTyping), []);

  /** The second half of a double click would be refused as too late, as if the first had failed. */
  const isSending = useRef(false);
  async function answer(answer: unknown, draft?: string): Promise<boolean> {
    if (isSending.current || (answer !== null && uploads.holdsBack({ to: { item: item.id } }))) return false;
    isSending.current = true;
    try {
      // A permission that is dismissed still waits, in its terminal.
      const settled = answer === null && item.kind === "permission" ? undefined : item.id;
      await late?.send(answer);
      const sent =
        ended || late || (await home.answering(settled, link.call("pending.answer", { id: item.id, answer, draft })));
      if (!sent) toast("Kept. It is sent once its machine can take it.");
      else if (phone.value && !ended) toast(confirmation(item as PendingItem, answer, late !== undefined));
      world.typingIn.value = undefined;
      return !ended;
    } catch (error) {
      toast(messageOf(error));
      return false;
    } finally {
      isSending.current = false;
    }
  }

  return (
    <fieldset
      class="pending-item"
      ref={element}
      data-place={place}
      data-item={item.id}
      aria-disabled={!steady}
      tabIndex={place === "home" ? -1 : undefined}
      onKeyDown={press}
      // When a shortcut focuses the item itself, a key that was already being pressed is not meant for the item.
      onFocus={({ currentTarget }) => {
        if (currentTarget.matches(":focus-visible")) focusedAt.current = performance.now();
      }}
      // `detail` counts the pointer's clicks, and is 0 for a key, which goes only where the focus is.
      onClickCapture={(event) => {
        if (event.detail === 0 || checkSteady()) return;
        event.preventDefault();
        event.stopPropagation();
      }}
      // A click on a button leaves the keyboard where it was.
      onMouseDown={(event) => (event.target as Element).closest("button") && event.preventDefault()}
      onFocusIn={noteTyping}
      // The check waits, since a row that moves regains the focus at once. A box in an inactive window keeps it.
      onFocusOut={() => queueMicrotask(noteTyping)}
    >
      <Component
        item={inAgentRow ? item : { ...item, source: home.senderOf(item) }}
        answer={answer}
        ended={ended}
        missed={late?.note}
        place={place}
        inAgentRow={inAgentRow}
        isSteady={isSteady}
      />
    </fieldset>
  );
}
