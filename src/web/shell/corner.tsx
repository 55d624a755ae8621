import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { PendingItem } from "../../attention/kinds/table.ts";
import { Pending } from "../pending/table.tsx";
import {
  useAgentScreen,
  useBrowserState,
  useHome,
  useRouter,
  useScreen,
  useSelection,
  useWorld,
} from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { Button } from "../ui/button.tsx";
import { useCornerPlace } from "./corner-place.ts";
import "./corner.css";

const ITEMS_SHOWN = 2;

/** Shows the oldest pending items over any screen but Home. Nothing here ever takes the focus. */
export function Corner(): VNode {
  const world = useWorld();
  const home = useHome();
  const { narrow } = useBrowserState();
  const isInView = useIsInView();
  const element = useRef<HTMLElement>(null);
  const chats = useScreen().inView.value.filter(({ pane }) => pane.chat?.view === "chat");
  const showsAgent = useAgentScreen().at.value !== undefined || chats.length > 0;
  // A button beside one agent's conversation must not answer another agent. The sidebar and the bar count those items.
  const fits = ({ kind, agent, agentId }: PendingItem): boolean =>
    !showsAgent || (kind !== "permission" && !agent && !agentId);
  const isOff = useSelection().home.value || narrow.value;

  const pending = isOff ? [] : world.pendingShown.value.filter((item) => fits(item) && !isInView(item));
  const oldest = pending.slice(0, ITEMS_SHOWN);
  // An item that the person is typing in stays in the corner, whatever comes into view.
  const typingIn = element.current?.contains(document.activeElement) ? world.typingIn.value?.id : undefined;
  const items = world.pendingShown.value.filter((item) => oldest.includes(item) || item.id === typingIn);
  const place = useCornerPlace(element, items.length > 0);

  return (
    <section
      class={`corner ${place}`}
      ref={element}
      aria-label="Waiting for you"
      aria-live="polite"
      data-steady
      data-region={items.length > 0 || undefined}
      tabIndex={-1}
    >
      {pending.length > items.length && (
        <Button class="more" onClick={() => home.show(pending[0]?.id)}>
          <span class="status needs_you" />
          See all {home.count.value} that wait
        </Button>
      )}
      {/* The oldest is nearest the window's edge, so that a new one moves no button from under the pointer. */}
      {items.toReversed().map((item) => (
        <Pending key={item.id} item={item} place="corner" />
      ))}
    </section>
  );
}

/** Returns a test of whether the person can already see an item, in a pane or in the editor. */
function useIsInView(): (item: PendingItem) => boolean {
  const screen = useScreen();
  const browserState = useBrowserState();
  const router = useRouter();
  return (item) => {
    if (item.id === router.edit.value) return true;
    if (item.kind === "review") return screen.inView.value.some(({ pane }) => pane.review === item.id);
    const hasDialog = item.kind === "permission" && !item.payload.hidesDialog;
    return hasDialog && paneKey({ ...item, machine: item.machineId }) === browserState.focusedPane.value;
  };
}
