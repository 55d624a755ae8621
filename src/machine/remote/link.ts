import { pause } from "../../async/abort.ts";
import { codeOf, messageOf } from "../../protocol/errors.ts";
import { Caller, remoteApi } from "../../rpc/caller.ts";
import type { Api } from "../../rpc/contract.ts";
import type { RawItem } from "../../rpc/frames.ts";
import { pipeChannel } from "../../rpc/pipe.ts";
import { BINARY_GONE, relayContract, revisionFault } from "../link.ts";
import { LinkFault } from "./fault.ts";
import type { RemoteShell } from "./shell.ts";

const BEAT_MS = 3000;
/** Heartbeats are counted, not seconds, so that waking from sleep does not look like a long silence. */
const SILENT_BEATS = 5;

/** One connection to a relay. */
export class Link {
  readonly api: Api<typeof relayContract> = remoteApi(relayContract, () => this.caller);
  release = "";
  roundTripMs = 0;
  readonly caller: Caller;
  private silentBeats = 0;

  constructor(readonly shell: RemoteShell) {
    this.caller = new Caller(pipeChannel(this.lines(), shell.stdin, () => void shell.close()));
  }

  /** Returns the id under which this listener already serves the relay's home, if it does. */
  async shakeHands(): Promise<string | undefined> {
    const theirs = await this.api.link.hello({});
    const fault = revisionFault(theirs, "the relay on that machine");
    if (fault) throw new LinkFault("incompatible", fault);
    this.release = theirs.release;
    await this.ping();
    return theirs.occupant;
  }

  /** Sends heartbeats until the link ends, and returns why it ended. */
  async watch(beatMs = BEAT_MS): Promise<string> {
    const over = new AbortController();
    void this.beat(beatMs, over.signal);
    const { message } = await this.caller.closed;
    over.abort();
    return message;
  }

  /** Pings the relay. If its binary is gone, which only a new dial can mend, ends the link and returns false. */
  async check(): Promise<boolean> {
    try {
      await this.ping();
    } catch (error) {
      if (codeOf(error) !== BINARY_GONE) return true;
      this.caller.close(messageOf(error));
      return false;
    }
    return true;
  }

  async close(reason: string): Promise<void> {
    this.caller.close(reason);
    await this.shell.close();
  }

  private async beat(beatMs: number, signal: AbortSignal): Promise<void> {
    while (await pause(beatMs, signal)) {
      if (++this.silentBeats > SILENT_BEATS) this.caller.close("the machine stopped answering");
      else void this.check();
    }
  }

  private async ping(): Promise<void> {
    const start = performance.now();
    await this.api.link.ping({});
    const ms = performance.now() - start;
    // A ping that waited behind a stall, or through sleep, says little about the next, so the estimate at most doubles.
    this.roundTripMs = this.roundTripMs === 0 ? ms : Math.min(ms, this.roundTripMs * 2);
  }

  private async *lines(): AsyncGenerator<string | RawItem> {
    for await (const line of this.shell.lines) {
      this.silentBeats = 0;
      yield line;
    }
  }
}
