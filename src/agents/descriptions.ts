import { isDeepStrictEqual } from "node:util";
import { pause } from "../async/abort.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import type { Target } from "../session/asker.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { AgentRecord, Description } from "../store/agents.ts";
import { Checkouts } from "./checkouts.ts";
import { AgentDetails, type Readable, titleFrom } from "./details.ts";
import { GivenNames, type NameKeys, nameKeys } from "./names.ts";
import { withSize } from "./usage.ts";
import type { AgentView } from "./view.ts";

/** A slow machine delays a notification only this long. The notification then has the name as it was last known. */
const NAMING_MS = 700;

interface DescriptionsContext {
  sessionIndex: SessionIndex;
  all(): AgentView[];
  recordOf(id: string): AgentRecord | undefined;
  conversationIn(target: Target): Promise<string | undefined>;
  changed(): void;
}

/** What tells the agents apart for the person: each one's title, repository and branch. Also how full its context is. */
export class Descriptions {
  readonly names: GivenNames;
  private readonly checkouts: Checkouts;
  private readonly details: AgentDetails;
  /** What the store remembers of each agent. It stands in for whatever has not been read since the listener started. */
  private readonly remembered = new Map<string, Description>();

  constructor(private readonly context: DescriptionsContext) {
    this.names = new GivenNames(context.changed);
    this.checkouts = new Checkouts(context.changed);
    this.details = new AgentDetails(context.changed);
  }

  /** Takes over what the store has of an agent. */
  recall(id: string, record: AgentRecord): void {
    const { machine, program, description = {} } = record;
    const key = nameKeys(program, record).conversation;
    this.remembered.set(id, description);
    if (key && description.given) this.names.recall(machine, key, description.given);
  }

  /** Returns what the store must remember of an agent with hooks, and whether that has changed since the last call. */
  toRemember(id: string, record: AgentRecord): { description: Description; isNew: boolean } {
    const { machine, program, cwd: folder } = record;
    const given = this.names.of(machine, nameKeys(program, record));
    const description = { ...this.found({ id, machine, folder }), ...(given && { given }) };
    const isNew = !isDeepStrictEqual(description, this.remembered.get(id) ?? {});
    this.remembered.set(id, description);
    return { description, isNew };
  }

  describe(agent: AgentView): AgentView {
    const given = this.names.hasAny(agent.machine) && titleFrom(this.names.of(agent.machine, this.nameKeysOf(agent)));
    const context = this.details.of(agent.id)?.context;
    return {
      ...agent,
      ...this.found(agent),
      ...(given && { title: given }),
      ...(context && { context: withSize(context, this.context.recordOf(agent.id)?.contextSize) }),
    };
  }

  keepOnly(agents: readonly Pick<AgentView, "id" | "machine" | "folder">[]): void {
    const ids = new Set(agents.map(({ id }) => id));
    for (const id of this.remembered.keys()) if (!ids.has(id)) this.remembered.delete(id);
    this.details.keepOnly(ids);
    this.checkouts.keepOnly(agents);
  }

  readCheckouts(machine: Machine): Promise<void> {
    return this.checkouts.refresh(machine, this.agentsOn(machine));
  }

  readTranscripts(machine: Machine): Promise<void> {
    const agents = this.agentsOn(machine).map((agent) => this.readable(agent));
    return this.details.refresh(machine, agents);
  }

  /** Reads one agent's name now, as for a notification while no window is open. */
  async readOne(agent: AgentView): Promise<void> {
    const machine = this.context.sessionIndex.sessionsOf(agent.machine)?.machine;
    if (!machine) return;
    const reads = [this.checkouts.read(machine, [agent]), this.details.refreshOne(machine, this.readable(agent))];
    await Promise.race([Promise.allSettled(reads), pause(NAMING_MS)]);
  }

  /** Gives the agent a title, for every listener. An empty title goes back to the program's own. */
  async rename(agent: AgentView | undefined, title: string): Promise<void> {
    if (!agent) throw new OvviError("bad_argument", "That agent has quit.");
    const machine = this.context.sessionIndex.sessionsOf(agent.machine)?.machine;
    if (!machine) throw new OvviError("failed", "The agent's machine, which keeps its name, is not connected.");
    const target = this.context.recordOf(agent.id) ? undefined : this.targetOf(agent);
    const foreground = await target?.session.controls?.foreground(target.pane.id);
    await this.names.give(machine, this.nameKeysOf(agent), titleFrom(title) ?? "", foreground?.group);
  }

  /** Gives back to the machine the names that it has lost, and moves each from a terminal to its first conversation. */
  async tendNames(machine: Machine): Promise<void> {
    if (!this.names.hasAny(machine.id)) return;
    for (const agent of this.agentsOn(machine)) await this.names.tend(machine, this.nameKeysOf(agent));
  }

  private found(agent: Pick<AgentView, "id" | "machine" | "folder">): Omit<Description, "given"> {
    const remembered = this.remembered.get(agent.id) ?? {};
    const { repository, branch } = this.checkouts.of(agent) ?? remembered;
    const title = this.details.of(agent.id)?.title ?? remembered.title;
    return { ...(repository && { repository }), ...(branch && { branch }), ...(title && { title }) };
  }

  private agentsOn(machine: Machine): AgentView[] {
    return this.context.all().filter((agent) => agent.machine === machine.id);
  }

  private readable(agent: AgentView): Readable {
    const told = this.context.recordOf(agent.id)?.conversation;
    const conversation = async (): Promise<string | undefined> => {
      const target = this.targetOf(agent);
      return told ?? (target && this.context.conversationIn(target));
    };
    return { agent, stamp: JSON.stringify([agent.state, agent.since, told]), conversation };
  }

  /** A sandbox can claim any pane, so its agent has none here. */
  private targetOf({ pane, confined }: AgentView): Target | undefined {
    return pane && !confined ? this.context.sessionIndex.find(pane) : undefined;
  }

  private nameKeysOf(agent: AgentView): NameKeys {
    // An agent that another has started inherits the pane, and only the one that runs there has a `paneId`.
    return nameKeys(agent.program, this.context.recordOf(agent.id), agent.paneId ? this.targetOf(agent) : undefined);
  }
}
