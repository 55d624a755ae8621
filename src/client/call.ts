import { findAgent } from "../protocol/agents.ts";
import type { Answer } from "../protocol/answer.ts";
import { OvviError } from "../protocol/errors.ts";
import { ASK_TIMEOUT_S, TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import { type Environment, MAILBOXES, type MailboxName } from "../protocol/paths.ts";
import type { Presence } from "../protocol/presence.ts";
import { encodeRequest, type Request } from "../protocol/request.ts";
import { encodeRing, proofOf } from "../protocol/ring.ts";
import { traitsOf, withLongValueAsInput } from "../protocol/traits.ts";
import { type HerdrFailure, type HerdrOutcome, ringHerdr } from "./herdr.ts";
import { homeFolder, hostId } from "./host.ts";
import { callerRing, findOrigin, missingPaneError, type Origin } from "./origin.ts";
import { poll } from "./poll.ts";
import { readPresence } from "./presence.ts";
import { RequestFiles } from "./request-files.ts";
import { silenceError } from "./silence.ts";
import { print, STDERR } from "./stdio.ts";
import { wake } from "./wake.ts";

/** A killed client cannot withdraw its request, so a waiting client keeps showing that it is alive. */
const [FIRST_BEAT_MS, BEAT_MS] = [100, 500];

export interface OutgoingRequest extends Request {
  pane?: string;
  /** The id of the one listener that may take the request. */
  listener?: string;
  /** The timeout, in seconds. */
  timeout?: number;
  /** The timeout once the request waits for the person. The default is `timeout`, or else a question's timeout. */
  longest?: number;
  input?: Uint8Array;
  /** The request goes to the first of these mailboxes that can be written. */
  mailboxes?: readonly MailboxName[];
  /** Set by a process outside the sandbox that confines its own request, and can still say truly who asks. */
  vouches?: boolean;
  /** `queued` means that no listener was present at posting. */
  detached?: "1" | "queued";
}

/** One request, from posting it to its answer. `files.remove()` ends it at any step. */
export class Call {
  readonly files: RequestFiles;
  private readonly home: string;
  private readonly listeners: Presence[];
  private readonly origin: Origin;
  private readonly timeout: number;
  private readonly longest: number;
  private readonly start = performance.now();
  private nextBeat = this.start + FIRST_BEAT_MS;

  constructor(given: OutgoingRequest, env: Environment) {
    const request = { ...given, ...withLongValueAsInput(given.argv) };
    const { timeout, usesDesk } = traitsOf(request.argv[0]);
    const home = homeFolder(env);
    this.home = home;
    this.origin = findOrigin(request.pane ?? (usesDesk && !env.HERDR_PANE_ID ? DESK : undefined), env);
    this.timeout = request.timeout ?? timeout;
    this.longest = request.longest ?? request.timeout ?? ASK_TIMEOUT_S;
    const longest = this.longest > this.timeout ? String(this.longest) : undefined;
    const ring = {
      ...callerRing(this.origin, findAgent(env), process.pid, env),
      // Only a detached request can wait long enough for the host's name to change.
      host_id: request.detached && hostId(),
      listener: request.listener,
      timeout: String(this.timeout),
      longest,
      detached: request.detached,
    };
    const encoded = encodeRequest(request);
    this.files = RequestFiles.post(home, request.mailboxes ?? MAILBOXES, {
      request: encoded,
      ring: encodeRing(ring),
      input: request.input,
      proof: request.vouches ? proofOf(ring, encoded) : undefined,
    });
    // Presence is read after posting, so that the listener can already work on the request.
    this.listeners = readPresence(home, ring.host);
    for (const listener of this.listeners) if (listener.wake) wake(this.files.folder, listener.wake, this.files.id);
  }

  async answer(signal?: AbortSignal): Promise<Answer> {
    const answer = await this.answerUnlessExtended(signal);
    if (answer) return answer;
    print(STDERR, `ovvi: waiting for the person's click in the window, for up to ${this.longest} s in all\n`);
    try {
      await this.waitForAnswer(this.start + this.longest * 1000 - performance.now(), signal);
      return this.readAnswer(this.longest);
    } finally {
      this.files.remove();
    }
  }

  /** Returns undefined if the timeout ends while the request waits for the person. The request then stays open. */
  async answerUnlessExtended(signal?: AbortSignal): Promise<Answer | undefined> {
    let extended = false;
    try {
      await this.taken();
      const answered = await this.waitForAnswer(this.timeout * 1000, signal);
      extended = !answered && this.longest > this.timeout && this.files.isExtended();
      return extended ? undefined : this.readAnswer(this.timeout);
    } finally {
      if (extended) this.files.stopBeating();
      else this.files.remove();
    }
  }

  /** Waits for a listener to take the request. If none does, it throws, or returns false if the request `stays`. */
  async taken(stays = false): Promise<boolean> {
    const { files, listeners, origin, start } = this;
    const nowhere = missingPaneError(this.home, origin, listeners);
    if (nowhere && files.withdraw()) throw nowhere;
    let grace = 0;
    for (const { take_ms } of listeners) grace = Math.min(Math.max(grace, take_ms), TAKE_DEADLINE_MS / 2);
    if (grace > 0 && (await poll(() => files.isTaken(), grace, start))) return true;
    // Nothing but a presence file announces a listener that serves the desk.
    if (stays && origin.kind === "desk" && listeners.length === 0) return files.isTaken();

    let rung = undefined as HerdrOutcome | undefined;
    const ringing = new AbortController();
    if (origin.kind === "herdr") {
      void ringHerdr(origin, files.id, ringing.signal).then((outcome) => {
        rung = outcome;
      });
    }
    // A listener that is present can hear the ring file without herdr.
    const refusal = (): HerdrFailure | undefined =>
      rung?.ok === false && (rung.refused || listeners.length === 0) ? rung : undefined;
    await poll(() => refusal() !== undefined || files.isTaken(), start + TAKE_DEADLINE_MS - performance.now(), start);
    ringing.abort();
    if (stays && !refusal()?.refused) return files.isTaken();
    if (!files.withdraw()) return true;
    throw refusal()?.error ?? silenceError(origin, listeners, rung);
  }

  private async waitForAnswer(ms: number, signal?: AbortSignal): Promise<boolean> {
    const beating = (): boolean => {
      if (signal?.aborted || this.files.isAnswered()) return true;
      if (performance.now() < this.nextBeat) return false;
      this.nextBeat = performance.now() + BEAT_MS;
      if (!this.files.exists())
        throw new OvviError("timeout", `the request was deleted from ${this.files.folder}, so no answer can come`);
      this.files.beat();
      return false;
    };
    const over = await poll(beating, ms, this.start);
    signal?.throwIfAborted();
    return over;
  }

  private readAnswer(waited: number): Answer {
    if (this.files.isAnswered()) return this.files.readAnswer();
    throw new OvviError(
      "timeout",
      `ovvi took the request but gave no answer within ${waited} s; --timeout waits longer`,
    );
  }
}
