import type { Machine } from "../machine/machine.ts";
import type { AgentFacts } from "../store/agents.ts";

/** How one agent's program takes a message without keys. Every text here is for the person to read. */
export interface OwnChannel {
  kind: "mod" | "extension" | "queue";
  /** Says how to get this channel, for an agent whose hooks ovvi has heard from or not. */
  advice(hooked: boolean): string;
  /** Says why the channel would refuse this text. */
  refuses?(text: string): string | undefined;
  /** Says how the agent would change this text if it were typed. */
  typingChanges?(text: string): string | undefined;
  /** Set for a queue, which must be given each message between turns. */
  queue?: {
    /** Hands over the agent's next message, or ends the agent if its terminal has left the conversation. */
    feed(machine: Machine, agent: AgentFacts): Promise<void>;
    /** Ends the agent, after a command that has left its conversation with no hook's event. */
    end(machine: Machine, agent: AgentFacts): Promise<void>;
    /** Says that the queue stands still after a turn was stopped. */
    stalled: string;
  };
}
