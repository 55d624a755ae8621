import { signal } from "@preact/signals";
import { pause } from "../../async/abort.ts";
import { Backoff } from "../../async/backoff.ts";
import { Changes } from "../../async/changes.ts";
import { Caller } from "../../rpc/caller.ts";
import { type Connection, type DialFailure, dial, type Secrets } from "../../rpc/dial.ts";
import { RpcError } from "../../rpc/frames.ts";
import type { WindowApi } from "../../server/api/contract.ts";
import { clearStorage, codeInAddress, storeCredential, storedCredential } from "./credential.ts";
import { dropIfDeadOnWaking, onWaking } from "./waking.ts";

const [PING_MS, STALLED_MS] = [2000, 3000];
const PAIRING_WAIT_MS = 5000;
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [100, 2000];
/** A listener journals each refusal, so a page that was refused asks less and less often. */
const LONGEST_REFUSED_WAIT_MS = 60_000;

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

/**
 * `spent` means unpaired after a code was refused. `foreign` means that something else answers at the listener's port.
 * `crowded` means that the listener has closed this window's socket to make room for another of the same browser.
 */
export type ListenerLinkState = "starting" | "open" | "gone" | "foreign" | "unpaired" | "spent" | "crowded";

/** Whether the state means that this page is not paired. */
export function isRefusal(state: ListenerLinkState): boolean {
  return state === "unpaired" || state === "spent";
}

/**
 * The page's connection to its listener, which reconnects by itself. Any program can have the port while the listener
 * is down, so until a peer has proved itself the page makes no HTTP request, does not reload, and forgets nothing.
 */
export class ListenerLink {
  readonly state = signal<ListenerLinkState>("starting");
  /** Whether the listener has stopped answering on a connection that is still open. */
  readonly stalled = signal(false);
  /** Whether the page's first pairing has ended. The page then shows nothing, and a new pairing reloads it. */
  readonly revoked = signal(false);
  /** The credential of the last connection that opened. */
  private accepted?: string;
  private readonly nudges = new Changes();
  private caller?: Caller;

  constructor(private readonly dropCodeFromAddress: () => void) {
    // These events can mean that there is a new code, or that another tab has paired.
    for (const event of ["hashchange", "storage", "focus"]) addEventListener(event, () => this.nudges.announce());
    addEventListener("hashchange", () => codeInAddress() && this.caller?.close("the page is pairing again"));
    onWaking(() => this.state.value !== "open" && this.nudges.announce());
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
    const refusedBackoff = new Backoff(LONGEST_WAIT_MS, LONGEST_REFUSED_WAIT_MS);
    let spent = false;
    for (;;) {
      const [credential, code] = [storedCredential(), codeInAddress()];
      const found = credential || code ? await this.dial({ credential, code }) : "none";
      let waitMs: number | undefined;
      if (typeof found === "object") {
        if (code) {
          this.dropCodeFromAddress();
          storeCredential(found.credential);
        }
        if (this.revoked.value || found.credential !== (this.accepted ?? found.credential)) {
          this.revoked.value = true;
          return location.reload();
        }
        spent = false;
        for (const each of [backoff, refusedBackoff]) each.reset();
        waitMs = await this.use(found);
      } else if (found === "unknown" && code) {
        this.dropCodeFromAddress();
        spent = true;
        continue;
      } else if (found === "gone" || found === "foreign") {
        this.state.value = found;
        waitMs = backoff.next();
      } else if (found === "unknown") {
        // The listener that admitted this page would prove that it is revoked, so this peer is another program.
        this.state.value = this.accepted ? "foreign" : spent ? "spent" : "unpaired";
        waitMs = refusedBackoff.next();
      } else {
        const voided = credential || this.accepted;
        if (voided) this.clearPage(voided);
        this.state.value = spent ? "spent" : "unpaired";
      }
      // A nudge that came during the attempt was missed, so this looks for a new code or credential.
      const isNew =
        typeof found === "string" && (codeInAddress() !== code || ![credential, ""].includes(storedCredential()));
      if (!isNew) await this.nudges.next(undefined, waitMs);
    }
  }

  private dial(secrets: Secrets): Promise<Connection | DialFailure> {
    return dial(location.origin, secrets, (subprotocols) => {
      const socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/rpc`, subprotocols);
      dropIfDeadOnWaking(socket, () => void this.call("window.ping", {}).catch(() => {}));
      return socket;
    });
  }

  /** Resolves, when the connection ends, to the delay before the next. Undefined means to wait for a nudge. */
  private async use({ channel, credential, ended }: Connection): Promise<number | undefined> {
    this.accepted = credential;
    this.caller = new Caller(channel);
    this.state.value = "open";
    const admission = await Promise.race([ended, this.caller.closed.then(() => undefined)]);
    if (admission === "revoked") this.clearPage(credential);
    if (admission === "pairedAnew") this.revoked.value = true;
    this.state.value = this.revoked.value ? "unpaired" : admission === "crowded" ? admission : "gone";
    this.caller.close("the connection closed");
    this.caller = undefined;
    if (admission === "crowded") return undefined;
    // The tab that paired has yet to store the new credential.
    return admission === "pairedAnew" && storedCredential() === credential ? PAIRING_WAIT_MS : SHORTEST_WAIT_MS;
  }

  private clearPage(refused: string): void {
    clearStorage(refused);
    if (this.revoked.value) return;
    this.revoked.value = true;
    // Cards store their reading places as they close, so the storage is cleared again then.
    addEventListener("pagehide", () => clearStorage(refused));
    // Only a reload clears the page's memory, but the port closes with its last device, and anyone can then take it.
    if (this.accepted)
      void this.dial({ credential: refused }).then((found) => {
        if (found === "revoked") location.reload();
        else if (typeof found === "object") found.channel.close();
      });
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
