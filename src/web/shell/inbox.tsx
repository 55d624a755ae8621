import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { InboxEntry } from "../../store/inbox.ts";
import { Pending } from "../pending/table.tsx";
import { usePage } from "../state/page.ts";
import { Drawer } from "../ui/drawer.tsx";
import { EmptyState } from "../ui/empty-state.tsx";

export function InboxPanel(): VNode {
  const { world, link, browserState, attempt } = usePage();
  const { entries, read } = world.inbox.value;
  const pending = world.pending.value;
  // What was new when it opened stays marked while it is open.
  const readBefore = useRef(read).current;
  const newest = entries.at(-1)?.id ?? 0;
  const visible = browserState.visible.value;
  useEffect(() => {
    if (visible && newest > read) link.call("inbox.markRead", { id: newest }).catch(() => {});
  }, [link, visible, newest, read]);

  return (
    <Drawer title="Inbox" closeLabel="Close the inbox">
      {browserState.permission.value === "default" && (
        <p class="offer">
          <span>Let this browser notify you, and a click takes you to the pane.</span>
          <button type="button" class="button" onClick={() => attempt(browserState.askPermission())}>
            Allow
          </button>
        </p>
      )}
      <div class="pending">
        {pending.map((item) => (
          <Pending key={item.id} item={item} />
        ))}
      </div>
      {entries.length + pending.length === 0 && (
        <EmptyState title="No notifications yet">
          <p>
            What agents send with <code>ovvi notify</code> is kept here.
          </p>
        </EmptyState>
      )}
      <ul>
        {entries.toReversed().map((entry) => (
          <Entry key={entry.id} entry={entry} unread={entry.id > readBefore} />
        ))}
      </ul>
    </Drawer>
  );
}

function Entry({ entry, unread }: { entry: InboxEntry; unread: boolean }): VNode {
  const { world, screen, panel } = usePage();
  const { machineId, session, pane, agent, title, body } = entry;
  const time = new Date(entry.time);
  const today = time.toDateString() === new Date().toDateString();
  const machine = world.machine(machineId)?.name ?? entry.machine;
  const show = (): void => {
    screen.show({ machine: machineId, session: session || "desk", pane });
    panel.value = undefined;
  };
  return (
    <li>
      <button type="button" class={unread ? "entry unread" : "entry"} onClick={show}>
        <strong>{title}</strong>
        <time dateTime={entry.time}>
          {time.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" })}
        </time>
        {body && <span class="detail">{body}</span>}
        <span class="source">{[agent ? `${agent} on ${machine}` : machine, pane].filter(Boolean).join(" · ")}</span>
      </button>
    </li>
  );
}
