import type { Config } from "../config/schema.ts";
import type { Machine } from "../machine/machine.ts";
import type { PaneAddress } from "../protocol/pane.ts";
import type { Ring } from "../protocol/ring.ts";
import type { Target } from "./asker.ts";
import type { CardHolder, Session } from "./session.ts";

/** What is known of a request before it is taken. */
export interface IncomingRequest {
  id: string;
  /** The ring is absent when the client knows only herdr's token. */
  ring?: Ring;
  /** Whether the request came through the sandbox mailbox. If so, its ring must not choose a socket to connect to. */
  confined: boolean;
  /** Whether the request must arrive even if its pane has closed, because no caller waits to hear of a failure. */
  mustDeliver: boolean;
  /** When the caller gives up unless the request has been taken, in milliseconds since 1970. */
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
  /** Returns `wanted`, with a number added if a session of the machine has that name or the name is `reserved`. */
  freeName(wanted: string, reserved?: readonly string[]): string;
  /** Reports that a session came or went. */
  sessionsChanged(): void;
  /** Reports that something in a session changed. */
  contentsChanged(): void;
  /** Reports that a pane announces this request, which the mailbox's watch may have missed. */
  requestAnnounced(id: string): void;
}

/** The session and pane of an asker. A caller on the desk may also have a pane that it really runs in. */
export type FoundAsker = Target & { terminalPane?: Target };

/** One kind of session on one machine. */
export interface SessionProvider {
  /** Examples of this provider's pane ids, for the error about an argument that is not a pane. */
  readonly paneExamples: readonly string[];
  sessions(): Session[];
  /** Connects to every session that runs now. */
  discover?(): Promise<void>;
  /** Connects to the sessions that are otherwise looked for only while a window is open. */
  survey?(): Promise<void>;
  /** Connects to sessions as they start, until the connection to the machine ends. */
  watch?(): Promise<void>;
  /** Tells a provider whether a window is open, so that it can look for sessions only while somebody could see them. */
  setWindowOpen?(open: boolean): void;
  /** Makes a space with one shell, and takes no focus. Returns undefined if this kind of session is not to be had. */
  addSpace?(label: string, cwd: string): Promise<Target | undefined>;
  /** Finds who made a request. Returning undefined leaves the request to the next provider. */
  findAsker(request: IncomingRequest): Promise<FoundAsker | undefined>;
  /** Returns undefined when the word does not have the form of this provider's pane ids. */
  parsePane(word: string): PaneAddress | undefined;
  /** Rejects with `pane_not_found` when the pane or its session is not there. */
  findPane(address: PaneAddress, asker: FoundAsker): Promise<Target>;
}
