import type { GivenName } from "../machine/agents.ts";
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

/** The names that the person has given to agents, as last read from the machines, which keep them. */
export class GivenNames {
  private readonly byMachine = new Map<string, Map<string, string>>();

  constructor(private readonly changed: () => void) {}

  hear(machine: string, names: readonly GivenName[]): void {
    this.byMachine.set(machine, new Map(names.map(({ key, title }) => [key, title])));
    this.changed();
  }

  hasAny(machine: string): boolean {
    return Boolean(this.byMachine.get(machine)?.size);
  }

  of(machine: string, { conversation = "", terminal = "" }: NameKeys): string | undefined {
    const names = this.byMachine.get(machine);
    return names?.get(conversation) ?? names?.get(terminal);
  }

  /** An empty title removes the name. `pid` is the process of an agent without hooks. */
  async give(machine: Machine, { conversation, terminal }: NameKeys, title: string, pid?: number): Promise<void> {
    if (conversation) await this.write(machine, { key: conversation, title });
    if (terminal) await this.write(machine, { key: terminal, title: conversation ? "" : title, pid });
  }

  /** Moves a terminal's name to the conversation that hooks have now named, so that the next one does not inherit it. */
  async handOver(machine: Machine, keys: NameKeys): Promise<void> {
    if (keys.conversation && this.of(machine.id, { terminal: keys.terminal }))
      await this.give(machine, keys, this.of(machine.id, keys) ?? "");
  }

  private async write(machine: Machine, name: GivenName): Promise<void> {
    await machine.agents.name(name);
    const names = this.byMachine.get(machine.id);
    if (name.title) names?.set(name.key, name.title);
    else names?.delete(name.key);
    this.changed();
  }
}
