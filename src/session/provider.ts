import type { Changes } from "../async/changes.ts";
import type { Config } from "../config/schema.ts";
import type { Machine } from "../machine/machine.ts";
import type { PaneAddress } from "../protocol/pane.ts";
import type { Ring } from "../protocol/ring.ts";
import type { AgentRecord } from "../store/agents.ts";
import type { Target } from "./asker.ts";
import type { PaneRef } from "./ref.ts";
import type { CardHolder, Session } from "./session.ts";

/** What is known of a request before it is taken. */
export interface IncomingRequest {
  id: string;
  /** Absent when the client knows only herdr's token. */
  ring?: Ring;
  /** It came through the sandbox mailbox, so its ring must not choose a socket for us to connect to. */
  confined: boolean;
  /** It must arrive even if its pane has closed, because nobody is there to be told of that. */
  mustDeliver: boolean;
  /** When its caller gives up unless it has been taken, in milliseconds since 1970. */
  takeBy: number;
}

/** What a provider is given, for one connection to one machine. */
export interface ProviderContext {
  machine: Machine;
  /** Aborts when the connection ends. */
  signal: AbortSignal;
  config(): Config;
  desk: CardHolder;
  /** Whether a caller that names no pane is on the desk. */
  servesDesk: boolean;
  /** `wanted`, with a number added if a session of the machine has that name, or it is `reserved`. */
  freeName(wanted: string, reserved?: readonly string[]): string;
  /** A session came or went. */
  sessionsChanged(): void;
  /** Something in a session changed. */
  contentsChanged(): void;
  /** The agent whose hooks say that it runs in that pane. */
  agentAt(pane: PaneRef): AgentRecord | undefined;
  agentChanges: Changes;
  /** A pane announces this request, which the mailbox's watch may have missed. */
  requestAnnounced(id: string): void;
}

/** Who asks. A caller on the desk may also have a pane that it really runs in. */
export type FoundAsker = Target & { terminalPane?: Target };

/** One kind of session on one machine. */
export interface SessionProvider {
  /** How its panes are written, for the message about a word that is no pane. */
  readonly paneExamples: readonly string[];
  sessions(): Session[];
  /** Connects to every session that runs now. */
  discover?(): Promise<void>;
  /** Connects to sessions as they start, until the connection to the machine ends. */
  watch?(): Promise<void>;
  /** For a provider that looks for sessions only while somebody could see them. */
  setWindowOpen?(open: boolean): void;
  /** Undefined leaves the request to the next provider. */
  findAsker(request: IncomingRequest): Promise<FoundAsker | undefined>;
  /** Undefined when the word is not written like one of its panes. */
  parsePane(word: string): PaneAddress | undefined;
  /** Rejects with `pane_not_found` when the pane or its session is not there. */
  findPane(address: PaneAddress, asker: FoundAsker): Promise<Target>;
}
