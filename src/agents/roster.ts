import { Changes } from "../async/changes.ts";
import type { PendingItem } from "../attention/kinds/table.ts";
import type { Notifier } from "../attention/notifier.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { type PaneRef, samePane } from "../session/ref.ts";
import type { AgentRecord, AgentRecords } from "../store/agents.ts";

/** The limit for one machine, and separately for its sandboxes. The agent that is silent longest is dropped. */
const MAX_AGENTS = 200;

/** An agent as a window shows it. */
export interface RosterEntry extends Omit<AgentRecord, "sender" | "process" | "updated" | "told" | "calls"> {
  source: string;
  /** Whether the agent runs in a sandbox. */
  confined: boolean;
  /** The id of the agent's oldest open permission. */
  item?: string;
}

interface RosterContext {
  records: AgentRecords;
  pending: PendingItems;
  notifier: Notifier;
}

/** Every agent that hooks have reported, with one live entry each. */
export class Roster {
  readonly changes = new Changes();
  private readonly agents = new Map<string, AgentRecord>();

  constructor(private readonly context: RosterContext) {
    for (const record of context.records.all()) this.agents.set(record.key, record);
  }

  all(): AgentRecord[] {
    return [...this.agents.values()];
  }

  get(key: string): AgentRecord | undefined {
    return this.agents.get(key);
  }

  /** Returns the pane's most recently updated agent. Sandboxed agents are ignored, as they can claim any pane. */
  at(pane: PaneRef): AgentRecord | undefined {
    const there = this.all().filter(({ at, sender }) => at && samePane(at, pane) && !sender.confined);
    return there.sort((a, b) => b.updated - a.updated)[0];
  }

  entries(): RosterEntry[] {
    const items = Map.groupBy(this.permissions(), ({ payload }) => payload.agent);
    return this.all().map(({ sender, process: _, updated: _updated, told: _told, calls: _calls, ...rest }) => ({
      ...rest,
      source: sender.source,
      confined: sender.confined,
      item: items.get(rest.key)?.[0]?.id,
    }));
  }

  /** Stores the record, and withdraws the permissions and the notification that it makes out of date. */
  put(record: AgentRecord): void {
    const before = this.agents.get(record.key);
    this.agents.set(record.key, record);
    this.context.records.put(record);
    this.endPermissions(record.key, record.calls);
    if (before && (before.since !== record.since || record.seen)) this.context.notifier.withdraw(record.key);
    if (!before) this.makeRoom(record);
    this.changes.announce();
  }

  markSeen(key: string): void {
    const record = this.agents.get(key);
    if (record && !record.seen && ["done", "failed"].includes(record.state)) this.put({ ...record, seen: true });
  }

  /** Removes an agent. Its "needs you" notification is withdrawn, but a "finished" one is still news and stays. */
  remove(key: string): void {
    if (this.agents.get(key)?.state === "needs_you") this.context.notifier.withdraw(key);
    if (!this.agents.delete(key)) return;
    this.context.records.remove(key);
    this.endPermissions(key, []);
    this.changes.announce();
  }

  private permissions(): PendingItem<"permission">[] {
    return this.context.pending.open().filter((item) => item.kind === "permission");
  }

  private endPermissions(key: string, but: readonly string[]): void {
    for (const { id, payload } of this.permissions()) {
      if (payload.agent === key && !but.includes(payload.call)) this.context.pending.withdraw(id);
    }
  }

  private makeRoom({ machine, sender }: AgentRecord): void {
    const share = this.all().filter((other) => other.machine === machine && other.sender.confined === sender.confined);
    const [oldest] = share.sort((a, b) => a.updated - b.updated);
    if (oldest && share.length > MAX_AGENTS) this.remove(oldest.key);
  }
}
