import { type GivenName, MAX_NAMES } from "../machine/agents.ts";
import type { Machine } from "../machine/machine.ts";
import type { Target } from "../session/asker.ts";
import type { AgentRecord } from "../store/agents.ts";
import { agentIdOf, terminalOf } from "./identity.ts";

/** Where an agent's name can be kept. Neither key holds the machine's id, which differs between listeners. */
export interface NameKeys {
  conversation?: string;
  /** Names an agent without hooks, for as long as its process runs. */
  terminal?: string;
}

export function nameKeys(program: string, record?: AgentRecord, target?: Target): NameKeys {
  return {
    conversation: record && agentIdOf(JSON.stringify([record.sender.confined, program, record.session])),
    terminal: target && agentIdOf(JSON.stringify([...terminalOf(target), program])),
  };
}

/** `lost` says that the machine no longer has the name, as after a cleared cache. */
type KnownName = GivenName & { lost?: boolean };

/** The names that the person has given to agents, as last read from the machines, which keep them. */
export class GivenNames {
  private readonly byMachine = new Map<string, Map<string, KnownName>>();

  constructor(private readonly changed: () => void) {}

  /** Takes a name from the store, to show until its machine has been heard. */
  recall(machine: string, key: string, title: string): void {
    this.on(machine).set(key, { key, title });
  }

  /** A name that the person has taken back is still listed, with no title. So one that is missing was lost. */
  hear(machine: string, names: readonly GivenName[]): void {
    const known = new Map<string, KnownName>(names.map((name) => [name.key, name]));
    for (const name of this.on(machine).values())
      if (!known.has(name.key) && name.title && !name.pid && known.size < MAX_NAMES)
        known.set(name.key, { ...name, lost: true });
    this.byMachine.set(machine, known);
    this.changed();
  }

  hasAny(machine: string): boolean {
    return Boolean(this.byMachine.get(machine)?.size);
  }

  of(machine: string, { conversation = "", terminal = "" }: NameKeys): string | undefined {
    const names = this.byMachine.get(machine);
    return names?.get(conversation)?.title || names?.get(terminal)?.title || undefined;
  }

  /** An empty title takes the name back. `pid` is the process of an agent without hooks. */
  async give(machine: Machine, { conversation, terminal }: NameKeys, title: string, pid?: number): Promise<void> {
    if (conversation) await this.write(machine, { key: conversation, title });
    if (terminal && !conversation) await this.write(machine, { key: terminal, title, pid });
    else if (terminal && this.of(machine.id, { terminal })) await this.write(machine, { key: terminal, title: "" });
  }

  /** Writes back a lost name. A terminal's name moves to the first conversation there, so that the next has none. */
  async tend(machine: Machine, keys: NameKeys): Promise<void> {
    if (!keys.conversation) return;
    const own = this.on(machine.id).get(keys.conversation);
    if (own?.lost) await machine.agents.name({ key: own.key, title: own.title, first: true });
    if (this.of(machine.id, { terminal: keys.terminal }))
      await this.give(machine, keys, this.of(machine.id, keys) ?? "");
  }

  private on(machine: string): Map<string, KnownName> {
    const names = this.byMachine.get(machine) ?? new Map<string, KnownName>();
    this.byMachine.set(machine, names);
    return names;
  }

  private async write(machine: Machine, name: GivenName): Promise<void> {
    await machine.agents.name(name);
    this.on(machine.id).set(name.key, name);
    this.changed();
  }
}
