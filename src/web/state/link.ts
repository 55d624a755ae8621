import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { Queue } from "../../async/queue.ts";
import { Caller } from "../../rpc/caller.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { forgetCredential, pair, storedCredential, whyRefused } from "./credential.ts";

const [PING_MS, STALLED_MS] = [2000, 3000];
/** The listener closes a socket with this code when it unpairs the browser. */
const UNPAIRED = 4401;
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [100, 2000];

type Methods = {
  [Entry in {
    [Group in keyof WindowApi]: {
      [Name in keyof WindowApi[Group] & string]: [`${Group}.${Name}`, WindowApi[Group][Name]];
    }[keyof WindowApi[Group] & string];
  }[keyof WindowApi] as Entry[0]]: Entry[1];
};
type Method<Name extends keyof Methods> = Extract<Methods[Name], (...args: never[]) => unknown>;
export type Params<Name extends keyof Methods> = Parameters<Method<Name>>[0];
export type Item<Name extends keyof Methods> =
  ReturnType<Method<Name>> extends AsyncIterable<infer Value> ? Value : never;

/** `spent` is `unpaired`, after a code that the listener refused. With `foreign`, something else answers at its port. */
export type ListenerLinkState = "starting" | "open" | "gone" | "foreign" | "unpaired" | "spent";

/** Whether this page is known not to be let in. */
export function isRefusal(state: ListenerLinkState): boolean {
  return ["foreign", "unpaired", "spent"].includes(state);
}

/** The page's connection to its listener. It comes back by itself. */
export class ListenerLink {
  readonly state = signal<ListenerLinkState>("starting");
  /** The connection is open, and the listener has stopped answering on it. */
  readonly stalled = signal(false);
  private readonly nudges = new Changes();
  private caller?: Caller;

  constructor() {
    // A new code, or another tab that has paired.
    for (const event of ["hashchange", "storage", "focus"]) addEventListener(event, () => this.nudges.announce());
    void this.keep();
    this.whileOpen((signal) => this.ping(signal));
  }

  async call<Name extends keyof Methods>(
    method: Name,
    params: Params<Name>,
    signal?: AbortSignal,
  ): Promise<Awaited<ReturnType<Method<Name>>>> {
    return (await this.open().call(method, params, signal)) as Awaited<ReturnType<Method<Name>>>;
  }

  async *stream<Name extends keyof Methods>(
    method: Name,
    params: Params<Name>,
    signal: AbortSignal,
    input?: Parameters<Method<Name>>[2],
  ): AsyncGenerator<Item<Name>> {
    yield* this.open().stream(method, params, signal, input) as AsyncGenerator<Item<Name>>;
  }

  /** Runs `job` on this connection and on each later one, with a signal that aborts when the connection ends. */
  whileOpen(job: (signal: AbortSignal) => Promise<void>): () => void {
    let current: AbortController | undefined;
    const unsubscribe = this.state.subscribe((state) => {
      current?.abort();
      current = state === "open" ? new AbortController() : undefined;
      if (current)
        job(current.signal).catch((error: unknown) => isClosure(error) || isWithheld(error) || console.error(error));
    });
    return () => {
      unsubscribe();
      current?.abort();
    };
  }

  private async ping(signal: AbortSignal): Promise<void> {
    while (await pause(PING_MS, signal)) {
      if (document.hidden) continue;
      const timer = setTimeout(() => {
        this.stalled.value = true;
      }, STALLED_MS);
      await this.call("window.ping", {}, signal).catch(() => {});
      clearTimeout(timer);
      this.stalled.value = false;
    }
  }

  private open(): Caller {
    if (!this.caller) throw new RpcError("closed", "the listener is not connected");
    return this.caller;
  }

  private async keep(): Promise<void> {
    const backoff = new Backoff(SHORTEST_WAIT_MS, LONGEST_WAIT_MS);
    for (;;) {
      const code = await pair().catch(() => "unanswered");
      const opened = storedCredential() !== "" && (await this.connect());
      if (opened) backoff.reset();
      const found = code === "unanswered" || (opened && storedCredential()) ? "gone" : await whyRefused();
      const spent = found === "unpaired" && (code === "refused" || this.state.value === "spent");
      this.state.value = spent ? "spent" : found;
      // Each refusal is journalled, and another program must not be handed the credential again and again.
      await this.nudges.next(undefined, found === "gone" ? backoff.next() : undefined);
    }
  }

  /** Resolves when the connection ends, to whether it ever opened. */
  private async connect(): Promise<boolean> {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/rpc`, ["ovvi.1", storedCredential()]);
    const lines = new Queue<string>();
    const opened = Promise.withResolvers<boolean>();
    socket.onopen = () => opened.resolve(true);
    socket.onmessage = ({ data }) => lines.push(data);
    socket.onclose = ({ code }) => {
      if (code === UNPAIRED) forgetCredential();
      lines.end();
      opened.resolve(false);
    };
    if (!(await opened.promise)) return false;
    this.caller = new Caller({ lines, send: (line) => socket.send(line), close: () => socket.close() });
    this.state.value = "open";
    await this.caller.closed;
    this.caller = undefined;
    return true;
  }
}

/** Whether a call failed only because a connection ended. */
export function isClosure(error: unknown): boolean {
  return error instanceof RpcError && error.code === "closed";
}

/** Whether a call failed because this device's scope has no such method. */
function isWithheld(error: unknown): boolean {
  return error instanceof RpcError && error.code === "unknown_method";
}
