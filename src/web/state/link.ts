import { signal } from "@preact/signals";
import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { Queue } from "../../async/queue.ts";
import { Caller } from "../../rpc/caller.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { isRevoked, pair, storedCredential } from "./credential.ts";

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

/** `spent` is `unpaired`, after a code that the listener refused. */
export type ListenerLinkState = "starting" | "open" | "gone" | "unpaired" | "spent";

/** The page's connection to its listener. It comes back by itself. */
export class ListenerLink {
  readonly state = signal<ListenerLinkState>("starting");
  private readonly nudges = new Changes();
  private caller?: Caller;

  constructor() {
    // A new code, or another tab that has paired.
    for (const event of ["hashchange", "storage", "focus"]) addEventListener(event, () => this.nudges.announce());
    void this.keep();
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
      if (current) job(current.signal).catch((error: unknown) => isClosure(error) || console.error(error));
    });
    return () => {
      unsubscribe();
      current?.abort();
    };
  }

  private open(): Caller {
    if (!this.caller) throw new RpcError("closed", "the listener is not connected");
    return this.caller;
  }

  private async keep(): Promise<void> {
    const backoff = new Backoff(SHORTEST_WAIT_MS, LONGEST_WAIT_MS);
    for (;;) {
      const code = await pair().catch(() => "unanswered");
      if (storedCredential() && (await this.connect())) backoff.reset();
      else if (code !== "unanswered" && (!storedCredential() || (await isRevoked()))) {
        this.state.value = code === "refused" || this.state.value === "spent" ? "spent" : "unpaired";
        // Each refusal is journalled, so it does not knock again for no reason.
        await this.nudges.next();
        continue;
      }
      this.state.value = "gone";
      await this.nudges.next(undefined, backoff.next());
    }
  }

  /** Resolves when the connection ends, to whether it ever opened. */
  private async connect(): Promise<boolean> {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/rpc`, ["ovvi.1", storedCredential()]);
    const lines = new Queue<string>();
    const opened = Promise.withResolvers<boolean>();
    socket.onopen = () => opened.resolve(true);
    socket.onmessage = ({ data }) => lines.push(data);
    socket.onclose = () => {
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
