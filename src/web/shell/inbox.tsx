import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { World } from "../../server/api/world.ts";
import { useBrowserState, useHome, useLink, useRouter, useScreen, useToasts, useWorld } from "../state/parts.ts";
import { paneKey } from "../state/world.ts";
import { Button } from "../ui/button.tsx";
import { Drawer } from "../ui/drawer.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { UnsentDraft, useUnsent } from "./unsent.tsx";
import "./inbox.css";

export function InboxPanel(): VNode {
  const world = useWorld();
  const link = useLink();
  const browserState = useBrowserState();
  const { attempt } = useToasts();
  const entries = world.inbox.value;
  const unsent = useUnsent();
  // An entry that was unread while the inbox is open stays marked until the inbox closes.
  const wasUnread = useRef(new Set<number>()).current;
  for (const { id, read } of entries) if (!read) wasUnread.add(id);
  const newest = entries.at(-1)?.id ?? 0;
  const due = browserState.visible.value && world.unread.value > 0;
  useEffect(() => {
    if (due) link.call("inbox.markRead", { id: newest }).catch(() => {});
  }, [link, due, newest]);

  return (
    <Drawer
      title="Inbox"
      closeLabel="Close the inbox"
      action={
        entries.length > 0 && <Button onClick={() => attempt(link.call("inbox.clear", { id: newest }))}>Clear</Button>
      }
    >
      {browserState.permission.value === "default" && (
        <p class="offer">
          <span>Let this browser notify you, and a click takes you to the agent.</span>
          <Button onClick={() => attempt(browserState.askPermission())}>Allow</Button>
        </p>
      )}
      <div class="unsent-drafts">
        {unsent.map((draft) => (
          <UnsentDraft key={draft.key} draft={draft} />
        ))}
      </div>
      {entries.length + unsent.length === 0 && (
        <EmptyState title="No notifications yet">
          <p>
            What agents send with <code>ovvi notify</code> is kept here.
          </p>
        </EmptyState>
      )}
      <ul>
        {entries.toReversed().map((entry) => (
          <Entry key={entry.id} entry={entry} unread={wasUnread.has(entry.id)} />
        ))}
      </ul>
    </Drawer>
  );
}

function Entry({ entry, unread }: { entry: World["inbox"][number]; unread: boolean }): VNode {
  const world = useWorld();
  const screen = useScreen();
  const router = useRouter();
  const home = useHome();
  const { machineId, session, pane, agent, agentId, source, title, body } = entry;
  const time = new Date(entry.time);
  const today = time.toDateString() === new Date().toDateString();
  const machine = world.machine(machineId)?.name ?? entry.machine;
  const look = (): void => {
    const at = { machine: machineId, session, pane };
    if (world.panes.value.has(paneKey(at)) || home.rowOf(agentId ?? undefined)) router.closePanel();
    screen.show(at, agentId);
  };
  return (
    <li>
      <button type="button" class={unread ? "entry unread" : "entry"} onClick={look}>
        <strong>{title}</strong>
        <time dateTime={entry.time}>
          {time.toLocaleString([], today ? { timeStyle: "short" } : { dateStyle: "medium" })}
        </time>
        {body && <span class="detail">{body}</span>}
        <span class="source">{source ?? (agent ? `${agent} on ${machine}` : machine)}</span>
      </button>
    </li>
  );
}
