import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Notice } from "../../attention/notices.ts";
import {
  useAgentScreen,
  useBrowserState,
  useHome,
  useLink,
  useScreen,
  useSelection,
  useToasts,
  useWorld,
} from "../state/parts.ts";
import { isPane } from "../state/world.ts";
import { Button, IconButton } from "../ui/button.tsx";
import "./notices.css";

/** A notice leaves after it has been in a visible window for this long. The inbox keeps what an agent wrote. */
const STAYS_MS = 8000;

/** The notices have room of their own at the foot of the sidebar, so they cover nothing. */
export function SidebarNotices(): VNode | null {
  return useBrowserState().narrow.value ? null : <Notices room={3} />;
}

/** With no sidebar in sight, the latest notice lies over the bar's title. */
export function BarNotices(): VNode | null {
  const { narrow } = useBrowserState();
  // The name above an agent's question must stay that agent's.
  const asks = useAgentScreen().row.value?.state === "needs_you";
  return useWorld().isFull.value && !narrow.value ? null : <Notices room={asks ? 0 : 1} />;
}

function Notices({ room }: { room: number }): VNode {
  const link = useLink();
  const home = useHome();
  const { attempt } = useToasts();
  const atHome = useSelection().home.value;
  const read = useAgentScreen().row.value;
  const all = useWorld().notices.value;
  const [isHeld, hold] = useState(false);
  const dismiss = ({ id }: Notice, look: boolean): Promise<unknown> =>
    link.call("notices.dismiss", { ids: [id], look });
  // A notice of an agent's state is left out where its row, its screen or its item already says the same.
  const notices = all.filter(({ key }) => {
    const row = home.rowOf(key);
    return !row || !(atHome || row === read || row.items.length > 0);
  });
  const shown = notices.toReversed().slice(0, room);
  const runs =
    useBrowserState().visible.value && room > 0 && link.state.value === "open" && !(isHeld && shown.length > 0);
  const noteUse = ({ currentTarget }: Event): void => {
    const list = currentTarget as HTMLElement;
    setTimeout(() =>
      hold(list.matches(":has(:focus-visible)") || (matchMedia("(hover)").matches && list.matches(":hover"))),
    );
  };
  useEffect(() => hold(false), [shown.length === 0]);

  return (
    <section
      class="notices"
      aria-label="Notices"
      aria-live="polite"
      data-steady
      data-region={shown.length > 0 || undefined}
      tabIndex={-1}
      onPointerEnter={noteUse}
      onPointerLeave={noteUse}
      onFocusIn={noteUse}
      onFocusOut={noteUse}
    >
      {runs && all.map((notice) => <Expiry key={notice.id} end={() => dismiss(notice, false).catch(() => {})} />)}
      {shown.map((notice) => (
        <NoticeCard key={notice.id} notice={notice} dismiss={(look) => attempt(dismiss(notice, look))} />
      ))}
    </section>
  );
}

function Expiry({ end }: { end(): void }): null {
  useEffect(() => {
    const timer = setTimeout(end, STAYS_MS);
    return () => clearTimeout(timer);
  }, []);
  return null;
}

function NoticeCard({ notice, dismiss }: { notice: Notice; dismiss(look: boolean): void }): VNode {
  const home = useHome();
  const screen = useScreen();
  const leads = isPane(notice.at) || home.rowOf(notice.agentId) !== undefined;
  const look = (): void => {
    screen.show(notice.at, notice.agentId);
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
