import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { Queue } from "../../async/queue.ts";
import { Caller } from "../../rpc/caller.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { clearStorage, codeInAddress, pair, storedCredential, whyRefused } from "./credential.ts";
import { dropIfDeadOnWaking, onWaking } from "./waking.ts";

const [PING_MS, STALLED_MS] = [2000, 3000];
/** The listener closes a socket with these codes when the device is revoked, or is given another scope. */
const [REVOKED, PAIRED_ANEW] = [4401, 4409];
const PAIRING_WAIT_MS = 5000;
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
export type ListenerLinkState = "starting" | "open" | "gone" | "foreign" | "unpaired" | "spent" | "limited";

/** Whether this page is known not to be let in. */
export function isRefusal(state: ListenerLinkState): boolean {
  return ["foreign", "unpaired", "spent", "limited"].includes(state);
}

/** The page's connection to its listener. It comes back by itself. */
export class ListenerLink {
  readonly state = signal<ListenerLinkState>("starting");
  /** The connection is open, and the listener has stopped answering on it. */
  readonly stalled = signal(false);
  /** The pairing that this page began with has ended. It shows nothing more, and a new pairing loads it afresh. */
  readonly revoked = signal(false);
  /** The credential of the last connection that opened. */
  private accepted?: string;
  private readonly nudges = new Changes();
  private caller?: Caller;

  constructor() {
    // A new code, or another tab that has paired.
    for (const event of ["hashchange", "storage", "focus"]) addEventListener(event, () => this.nudges.announce());
    addEventListener("hashchange", () => codeInAddress() && this.caller?.close("the page is pairing again"));
    onWaking(() => this.state.value === "gone" && this.nudges.announce());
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
      const credential = storedCredential();
      if (credential && (this.revoked.value || credential !== (this.accepted ?? credential))) {
        this.revoked.value = true;
        return location.reload();
      }
      const opened = credential !== "" && (await this.connect(credential));
      if (opened) backoff.reset();
      const found = code === "unanswered" || (opened && storedCredential()) ? "gone" : await whyRefused();
      const spent = found === "unpaired" && (code === "refused" || this.state.value === "spent");
      if (found === "unpaired" && (credential || this.accepted)) this.clearPage(credential);
      const limited = found === "unpaired" && code === "limited";
      this.state.value = limited ? "limited" : spent ? "spent" : found;
      // Each refusal is journalled, and another program must not be handed the credential again and again.
      await this.nudges.next(undefined, found === "gone" ? backoff.next() : limited ? PAIRING_WAIT_MS : undefined);
    }
  }

  private clearPage(refused: string): void {
    clearStorage(refused);
    if (this.revoked.value) return;
    this.revoked.value = true;
    // Cards note their places as they close.
    addEventListener("pagehide", () => clearStorage(refused));
    // Only a reload empties the page's memory too. The port may have closed, and a browser's error page would say less.
    if (this.accepted)
      fetch("/").then(
        ({ ok }) => ok && location.reload(),
        () => {},
      );
  }

  /** Resolves when the connection ends, to whether it ever opened. */
  private async connect(credential: string): Promise<boolean> {
    const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/rpc`, ["ovvi.1", credential]);
    dropIfDeadOnWaking(socket, () => void this.call("window.ping", {}).catch(() => {}));
    const lines = new Queue<string>();
    const opened = Promise.withResolvers<boolean>();
    socket.onopen = () => opened.resolve(true);
    socket.onmessage = ({ data }) => lines.push(data);
    socket.onclose = ({ code }) => {
      if (code === REVOKED) this.clearPage(credential);
      if (code === PAIRED_ANEW) this.revoked.value = true;
      lines.end();
      opened.resolve(false);
    };
    if (!(await opened.promise)) return false;
    this.accepted = credential;
    this.caller = new Caller({ lines, send: (line) => socket.send(line), close: () => socket.close() });
    this.state.value = "open";
    await this.caller.closed;
    this.caller = undefined;
    if (this.revoked.value && storedCredential() === credential) {
      // The tab that paired has yet to store the new credential.
      this.state.value = "unpaired";
      await this.nudges.next(undefined, PAIRING_WAIT_MS);
    }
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
