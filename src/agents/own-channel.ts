import type { Machine } from "../machine/machine.ts";
import type { AgentFacts } from "../store/agents.ts";

/** The best way in which one agent's program takes a message. Every text here is for the person to read. */
export interface OwnChannel {
  /** A mod and an extension take a message at any time, a queue between turns, and a hook as a turn ends. */
  kind: "mod" | "extension" | "queue" | "hook" | "keys";
  /** Says how to get a better way, for an agent whose hooks ovvi has heard from or not, and in which it can type or not. */
  advice(hooked: boolean, hasKeys: boolean): string | undefined;
  /** Says why the channel would refuse this text. */
  refuses?(text: string): string | undefined;
  /** Says how the agent would change this text if it were typed. */
  typingChanges?(text: string): string | undefined;
  /** Hands a queue its next message, or ends the agent if its terminal has left the conversation. */
  feed?(machine: Machine, agent: AgentFacts): Promise<void>;
  /** Says why a message waits, while a queue stands still after a stopped turn, or while no turn will run a hook. */
  stalled?: string;
  /** Set if no hook reports that a command such as `/new` has left the conversation. */
  leavesSilently?: boolean;
}
