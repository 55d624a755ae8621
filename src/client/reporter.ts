import type { HookLine } from "../protocol/agent-log.ts";
import type { Environment } from "../protocol/paths.ts";
import type { HookInput } from "./hook-input.ts";

/** The process that a hook's event comes from, and the variables that say which pane it is in. */
export interface HookSender {
  pid: number;
  env: Environment;
  /** The agent has no terminal of its own. */
  headless?: true;
}

/**
 * The part of an adapter that runs in the client, on the agent's own machine. Every call loads it, so it loads no
 * package. An agent whose events have the form of Claude Code's may need none of it.
 */
export interface Reporter {
  /** Rewrites one of the agent's own events in the shared form. Returns undefined for one that ovvi ignores. */
  translate?(event: HookInput, env: Environment): HookInput | undefined;
  /** The default is the hook's parent, in a terminal. */
  sender?(event: HookInput, env: Environment): HookSender;
  /** Whether the agent shows its own dialog for this permission only after the hook has ended. */
  hidesDialog?(line: HookLine): boolean;
  /** Runs before an event from outside a sandbox is kept. Text that it returns is printed, and the event is dropped. */
  before?(line: HookLine, event: HookInput, env: Environment): string | undefined;
  /** Runs after such an event has been kept, and returns what the hook must print. `own` is the event as it came. */
  after?(line: HookLine, env: Environment, own: HookInput): string | undefined;
  /**
   * Corrects the pane that a command has inherited, if it has one of the variables that `protocol/agents.ts` lists as
   * `inherits`. `meta` is the `_meta` of a call to the MCP server.
   */
  callerEnvironment?(inherited: Environment, meta?: Record<string, unknown>): Environment;
  /** Gives the agent's queue its next message. `program` is the path of the agent's program. */
  feedQueue?(session: string, env: Environment, program?: string): void;
}
