import type { VNode } from "preact";
import type { Notice } from "../../attention/notices.ts";
import { Pending } from "../pending/table.tsx";
import { usePage } from "../state/page.ts";
import { isPane } from "../state/world.ts";
import { IconButton } from "../ui/icon.tsx";

const NOTICES_SHOWN = 3;
const PENDING_SHOWN = 3;

/** What waits for the person. Nothing here ever takes the focus. */
export function Corner(): VNode {
  const { world, link, toasted, panel, attempt } = usePage();
  const notices = world.notices.value;
  const dismiss = (which: readonly Notice[], look = false): void =>
    attempt(link.call("notices.dismiss", { ids: which.map(({ id }) => id), look }));
  const pending = panel.value === "inbox" ? [] : world.pendingShown.value;
  const waiting = notices.length + pending.length > 0;

  return (
    <section
      class="corner"
      aria-label="Notices"
      aria-live="polite"
      data-steady
      data-region={waiting || undefined}
      tabIndex={-1}
    >
      {toasted.value && <p class="toast">{toasted.value}</p>}
      {notices.length > NOTICES_SHOWN && (
        <button type="button" class="button more" onClick={() => dismiss(notices)}>
          Dismiss all {notices.length}
        </button>
      )}
      {notices.slice(-NOTICES_SHOWN).map((notice) => (
        <NoticeCard key={notice.id} notice={notice} dismiss={(look) => dismiss([notice], look)} />
      ))}
      {pending.length > PENDING_SHOWN && (
        <button type="button" class="button more" onClick={() => (panel.value = "inbox")}>
          See all {pending.length} that wait
        </button>
      )}
      {/* The oldest is lowest, so that a new one moves no button from under the pointer. */}
      {pending
        .slice(0, PENDING_SHOWN)
        .toReversed()
        .map((item) => (
          <Pending key={item.id} item={item} />
        ))}
    </section>
  );
}

function NoticeCard({ notice, dismiss }: { notice: Notice; dismiss(look: boolean): void }): VNode {
  const { show } = usePage();
  const look = (): void => {
    show(notice.at);
    dismiss(true);
  };
  return (
    <article class="notice">
      <div class="words">
        <h2>{notice.title}</h2>
        {notice.body && <p class="detail">{notice.body}</p>}
        <p class="source">{notice.source}</p>
      </div>
      {isPane(notice.at) && (
        <button type="button" class="button primary" onClick={look}>
          Show
        </button>
      )}
      <IconButton icon="close" label="Dismiss" onClick={() => dismiss(!isPane(notice.at))} />
    </article>
  );
}
