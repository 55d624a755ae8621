import { isDeepStrictEqual } from "node:util";
import { Changes } from "../async/changes.ts";
import type { PendingItems } from "../attention/pending-items.ts";
import { isUnseen } from "../protocol/agent-state.ts";
import { type Asker, ownPaneOf, type Target } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord, AgentRecords } from "../store/agents.ts";
import type { ChatRecords } from "../store/chats.ts";
import { ChatViews } from "./chat-views.ts";
import { Descriptions } from "./descriptions.ts";
import { type HookedAgent, hookedIn } from "./hooked.ts";
import { agentIdOf, paneAgentId } from "./identity.ts";
import { hookedView, mergeSightings, paneView } from "./merge.ts";
import { readScreen, type ScreenShows, Screens } from "./screen.ts";
import { type Seats, seatsAfter } from "./seats.ts";
import type { AgentView } from "./view.ts";

interface RegistryContext {
  records: AgentRecords;
  chatRecords: ChatRecords;
  pending: PendingItems;
  sessionIndex: SessionIndex;
  signal: AbortSignal;
}

/** Every agent, once. It merges what hooks, herdr, the screen and a launch say, in that order of trust. */
export class Agents {
  readonly changes = new Changes();
  readonly chats: ChatViews;
  readonly descriptions: Descriptions;
  private readonly screens = new Screens(() => this.changed());
  private readonly byId = new Map<string, HookedAgent>();
  /** The agents without hooks whose finished turn the person has seen. */
  private seen = new Set<string>();
  private seats: Seats = new Map();
  private views?: AgentView[];

  constructor(private readonly context: RegistryContext) {
    const { records, chatRecords, pending, sessionIndex, signal } = context;
    this.chats = new ChatViews(chatRecords, sessionIndex, (target) => this.programIn(target), signal);
    this.descriptions = new Descriptions({
      sessionIndex,
      all: () => this.all(),
      recordOf: (id) => this.hooked(id)?.record,
      conversationIn: (target) => this.conversation(target),
      changed: () => {
        if (signal.aborted) return;
        for (const agent of this.byId.values()) this.store(agent, false);
        this.changed();
      },
    });
    for (const record of records.all()) {
      const id = agentIdOf(record.key);
      this.descriptions.recall(id, record);
      this.byId.set(id, { id, record, happenings: [], closed: [], changedAt: 0 });
    }
    for (const source of [pending, sessionIndex, this.chats]) source.changes.listen(() => this.changed(), signal);
  }

  all(): AgentView[] {
    this.views ??= this.merge();
    return this.views;
  }

  /** Also finds an agent by its pane or its seat. */
  find(id: string | undefined): AgentView | undefined {
    return id === undefined ? undefined : this.all().find((agent) => [agent.id, agent.paneId, agent.seat].includes(id));
  }

  /** Returns the agent that runs in the pane. */
  inPane(target: Target): AgentView | undefined {
    const program = this.programIn(target) ?? this.chats.of(target)?.agent;
    return this.find(this.hookedIn(target)?.id ?? (program && paneAgentId(target, program)));
  }

  hooked(id = ""): HookedAgent | undefined {
    return this.byId.get(id);
  }

  hookedOn(machine?: string): HookedAgent[] {
    return [...this.byId.values()].filter(({ record }) => (machine ?? record.machine) === record.machine);
  }

  /** Whether the machine has more agents than are listed. */
  isCut(machine: string): boolean {
    const listed = new Set(this.all().map(({ id }) => id));
    return this.hookedOn(machine).some(({ id, record }) => record.state !== "ended" && !listed.has(id));
  }

  hookedIn(target: Target): HookedAgent | undefined {
    return hookedIn(target, this.hookedOn());
  }

  /** Returns the name of the agent's program that runs in the pane, if one does. */
  programIn(target: Target): string | undefined {
    return target.pane.agent ?? this.hookedIn(target)?.record.program ?? this.chats.unnamedIn(target);
  }

  /** Returns the id of the agent that makes a request. `believed` says that no sandbox can have made up the asker. */
  identify(asker: Omit<Asker, "cwd">, believed: boolean): string | undefined {
    const { machine, caller = "", agent } = asker;
    const sessions = caller.split(" ").filter(Boolean);
    const named = this.hookedOn(machine.id).filter(
      ({ record: { sender, state, session } }) =>
        sender.confined !== believed && state !== "ended" && sessions.includes(session),
    );
    // An agent inherits the variables of the agent that started it, and is the newer of the two.
    if (named.length > 0) return named.sort((a, b) => b.record.updated - a.record.updated)[0]?.id;
    const target = asker.terminalPane ?? asker;
    if (!believed || !agent || !ownPaneOf(asker) || this.programIn(target) !== agent) return undefined;
    return this.hookedIn(target)?.id ?? paneAgentId(target, agent);
  }

  observe(agent: HookedAgent): void {
    const { pending } = this.context;
    const before = this.byId.get(agent.id);
    this.byId.set(agent.id, agent);
    this.store(agent, !isDeepStrictEqual(before?.record, agent.record));
    for (const id of agent.closed) {
      const item = pending.get(id);
      if (item?.kind === "permission" && item.agentId === agent.id) pending.withdraw(id);
    }
    this.changed();
  }

  forget({ key }: AgentRecord): void {
    this.byId.delete(agentIdOf(key));
    this.context.records.remove(key);
    this.changed();
  }

  /** Notes, for every listener, that the person has looked at how the agent's turn ended. */
  async markSeen(id: string): Promise<void> {
    const [view, agent] = [this.all().find((one) => one.id === id), this.byId.get(id)];
    if (!view || !isUnseen(view)) return;
    if (agent) this.observe({ ...agent, record: { ...agent.record, seen: true } });
    else {
      this.seen.add(id);
      this.changed();
    }
    const machine = this.context.sessionIndex.sessionsOf(view.machine)?.machine;
    const line = { id: crypto.randomUUID(), seen: agent?.happenings[0]?.id };
    if (agent?.log) await machine?.agents.append({ log: agent.log, line }).catch(() => {});
  }

  /** Reads the pane's screen now. The state that it returns leaves out the items, which hold up no terminal. */
  async look(target: Target): Promise<Pick<AgentView, "state" | "paused"> & { shows: ScreenShows }> {
    await this.chats.lookForUnnamed(target);
    const [running, chat, at] = [this.programIn(target), this.chats.of(target), Date.now()];
    const shows = await readScreen(target, running, chat, this.chats.isHeld(chat));
    const [hooked, program] = [this.hookedIn(target), running ?? chat?.agent ?? ""];
    this.screens.put(hooked?.id ?? paneAgentId(target, program), shows, at);
    const { state, paused } = hooked ? hookedView(hooked, this.screens) : paneView(target, program, this.screens);
    return { state, paused, shows };
  }

  /** Reads the screens that can tell more than hooks and herdr do, one at a time. */
  async readScreens(machine: string): Promise<void> {
    for (const { id, pane, confined } of this.all().filter((agent) => agent.machine === machine)) {
      const target = pane && !confined && this.screens.isDue(id) && this.context.sessionIndex.find(pane);
      if (!target) continue;
      const isUnknown = !this.hooked(id) && (target.pane.status ?? "unknown") === "unknown";
      if (isUnknown || this.chats.of(target)) await this.look(target).catch(() => {});
    }
  }

  /** Returns the agent with its name as it is now, also with no window open. One that has just quit still has a name. */
  async named(id: string | undefined): Promise<AgentView | undefined> {
    const view = (): AgentView | undefined => {
      const hooked = this.hooked(id);
      return this.find(id) ?? (hooked && this.descriptions.describe(hookedView(hooked, this.screens)));
    };
    const agent = view();
    if (agent) await this.descriptions.readOne(agent);
    return view() ?? agent;
  }

  /** Returns the conversation of the pane's current agent, never an earlier agent's, or undefined if unknown. */
  conversation(target: Target): Promise<string | undefined> {
    return this.chats.conversation(target, this.programIn(target), this.hookedIn(target)?.record);
  }

  private store({ id, record }: HookedAgent, hasChanged: boolean): void {
    const { description, isNew } = this.descriptions.toRemember(id, record);
    if (hasChanged || isNew) this.context.records.put({ ...record, description });
  }

  private changed(): void {
    this.views = undefined;
    this.changes.announce();
  }

  private merge(): AgentView[] {
    const { sessionIndex, pending } = this.context;
    const hooked = this.hookedOn();
    const byPane = Map.groupBy(hooked, ({ record }) => record.at?.pane);
    const panes = sessionIndex.panes().flatMap((target) => {
      const chat = this.chats.of(target);
      const program =
        target.pane.agent ?? chat?.agent ?? hookedIn(target, byPane.get(target.pane.id) ?? [])?.record.program;
      return program ? { target, program, chat: chat !== undefined } : [];
    });
    const { screens } = this;
    this.seats = seatsAfter(this.seats, hooked);
    const views = mergeSightings({ hooked, panes, screens, seats: this.seats, items: pending.open() });
    screens.keepOnly(new Set(views.map(({ id }) => id)));
    this.descriptions.keepOnly([
      ...views,
      ...hooked.map(({ id, record }) => ({ id, machine: record.machine, folder: record.cwd })),
    ]);
    this.seen = new Set(views.flatMap(({ id, state }) => (state === "done" && this.seen.has(id) ? id : [])));
    return views.map((view) => ({ ...this.descriptions.describe(view), seen: view.seen || this.seen.has(view.id) }));
  }
}
