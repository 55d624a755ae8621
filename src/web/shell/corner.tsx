import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { PendingItem } from "../../attention/kinds/table.ts";
import type { Notice } from "../../attention/notices.ts";
import { rowTitle } from "../home/words.ts";
import { Pending } from "../pending/table.tsx";
import {
  useBrowserState,
  useHome,
  useLink,
  useRouter,
  useScreen,
  useSelection,
  useToasts,
  useWorld,
} from "../state/parts.ts";
import { isPane, paneKey } from "../state/world.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useCornerPlace } from "./corner-place.ts";
import "./corner.css";

const CARDS_SHOWN = 3;
const ITEMS_SHOWN = 2;

/** Shows notices and the oldest pending items in a corner of the window. Nothing here ever takes the focus. */
export function Corner(): VNode {
  const world = useWorld();
  const home = useHome();
  const selection = useSelection();
  const browserState = useBrowserState();
  const link = useLink();
  const router = useRouter();
  const { text: toast, attempt } = useToasts();
  const isInView = useIsInView();
  const element = useRef<HTMLElement>(null);
  const [atHome, narrow] = [selection.home.value, browserState.narrow.value];
  const dismiss = (which: readonly Notice[], look = false): void =>
    attempt(link.call("notices.dismiss", { ids: which.map(({ id }) => id), look }));

  const pending =
    atHome || router.panel.value === "inbox" ? [] : world.pendingShown.value.filter((item) => !isInView(item));
  const oldest = narrow ? [] : pending.slice(0, ITEMS_SHOWN);
  // An item that the person is typing in stays in the corner, whatever comes into view.
  const typingIn = element.current?.contains(document.activeElement) ? world.typingIn.value?.id : undefined;
  const items = world.pendingShown.value.filter((item) => oldest.includes(item) || item.id === typingIn);
  // An agent's notice is hidden when its row or its pending item already says the same.
  const notices = world.notices.value.filter((notice) => {
    const row = home.rowOf(notice);
    return !row || !(atHome || row.items.length > 0);
  });
  const room = narrow ? Number(pending.length === 0) : CARDS_SHOWN - items.length;
  const shown = notices.slice(Math.max(0, notices.length - room));
  const filled = notices.length + pending.length + items.length > 0;
  const place = useCornerPlace(element, filled || toast.value !== "");
  const [first, ...others] = home.waiting.value;

  return (
    <section
      class={`corner ${place}`}
      ref={element}
      aria-label="Notices"
      aria-live="polite"
      data-steady
      data-region={filled || undefined}
      tabIndex={-1}
    >
      {toast.value && <p class="toast">{toast.value}</p>}
      {shown.length > 0 && notices.length > shown.length && (
        <Button class="more" onClick={() => dismiss(notices)}>
          Dismiss all {notices.length}
        </Button>
      )}
      {shown.map((notice) => (
        <NoticeCard key={notice.id} notice={notice} dismiss={(look) => dismiss([notice], look)} />
      ))}
      {first && pending.length > items.length && (
        <Button class="more" onClick={() => home.show(first)}>
          <span class="status needs_you" />
          <span class="name">
            {others.length > 0 ? `See all ${others.length + 1} that wait` : `${rowTitle(first)} needs you`}
          </span>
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
    // Codex shows no dialog in its terminal while the permission waits in the window.
    const hasDialog = item.kind === "permission" && item.agent !== "codex";
    return hasDialog && paneKey({ ...item, machine: item.machineId }) === browserState.focusedPane.value;
  };
}

function NoticeCard({ notice, dismiss }: { notice: Notice; dismiss(look: boolean): void }): VNode {
  const home = useHome();
  const screen = useScreen();
  const row = home.senderOf(notice);
  const leads = isPane(notice.at) || row !== undefined;
  const look = (): void => {
    if (isPane(notice.at)) screen.show(notice.at);
    else home.show(row);
    dismiss(true);
  };
  return (
    <article class="notice">
      <div class="words">
        <h2>{notice.title}</h2>
        {notice.body && <p class="detail">{notice.body}</p>}
        <p class="source">{notice.source}</p>
      </div>
      {leads && (
        <Button primary onClick={look}>
          Show
        </Button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => dismiss(!leads)} />
    </article>
  );
}
