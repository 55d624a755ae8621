import { onAbort } from "../../async/abort.ts";
import { Changes } from "../../async/changes.ts";
import { Queue } from "../../async/queue.ts";
import { OvviError } from "../../protocol/errors.ts";
import { inPieces } from "../../rpc/flow.ts";
import { readLines } from "../../rpc/lines.ts";
import type { CopyOffer } from "../copy-offer.ts";
import { PaneCopies } from "./pane-copies.ts";
import { Replies } from "./replies.ts";
import { type Run, scriptOf } from "./script.ts";
import type { TmuxServer } from "./server.ts";

const MAX_LINE_BYTES = 2 ** 20;
const FRAME_MS = 33;
/** This many frames after a key skip the frame rate limit, because a program can draw its answer in several writes. */
const FRAMES_PER_KEY = 3;
/** A pane is also polled, because it can change with no output, as when its history is cleared. */
const LOOK_MS = 1000;
/** A pane that prints more than this between two frames is polled for a while, with its output events paused. */
const [FLOOD_BYTES, FLOOD_MS] = [16 * 1024, 1000];

/** Matches output that can only write a few letters on the cursor's row. tmux writes return and backspace in octal. */
const PLAIN_OUTPUT = /^[^:]*: ((?:\\015|\\010|[ -[\]-~]){1,16})$/;

interface Watcher {
  pane: string;
  changes: Changes;
  /** Bytes of output since the last frame. A line that is exempt from the limit on floods counts as one. */
  heard: number;
  keys: Changes;
  earlyFrames: number;
  /** Receives the first line of output after a frame, while that frame is still what the pane shows. */
  hearFirst?(line: string): void;
}

/** A client attached to one tmux session. It runs commands with no new process, and hears which panes print. */
export class ControlClient {
  private readonly commands = new Queue<string>();
  private readonly replies = new Replies();
  private readonly watchers = new Set<Watcher>();
  private readonly copies = new Map<string, PaneCopies>();
  /** When tmux paused the output events of each of these panes. Their programs keep running. */
  private readonly paused = new Map<string, number>();
  private readonly detaching = new AbortController();
  /** Aborts once the client is no longer attached. */
  readonly detached = this.detaching.signal;

  constructor(server: TmuxServer, session: string, signal: AbortSignal) {
    void this.read(server, session, signal)
      .catch(() => {})
      .then(() => {
        this.commands.end();
        this.replies.end(new OvviError("failed", "ovvi is no longer attached to this tmux session."));
        for (const { changes } of this.watchers) changes.announce();
        this.detaching.abort();
      });
  }

  readonly run: Run = (...commands) => {
    const { reply, closing } = this.replies.expect();
    this.commands.push(`${scriptOf(commands)}\n${scriptOf([closing])}\n`);
    return reply;
  };

  /** Lets the pane's next frames come as soon as it prints. */
  expectEcho(pane: string): void {
    if (!this.paused.has(pane)) this.copies.get(pane)?.expectRedraw();
    for (const watcher of this.watchers) {
      if (watcher.pane !== pane) continue;
      watcher.earlyFrames = FRAMES_PER_KEY;
      watcher.keys.announce();
    }
  }

  /** Returns the offer of what the pane's program copies, and listens for copies until `signal` aborts. */
  copyOffer(pane: string, signal: AbortSignal): CopyOffer {
    const copies = this.copies.get(pane) ?? new PaneCopies();
    this.copies.set(pane, copies);
    copies.users++;
    onAbort(signal, () => --copies.users === 0 && this.copies.delete(pane));
    // A pane that printed while it was out of view is paused, however little it printed.
    if (copies.users === 1 && this.paused.has(pane)) this.listen(pane, true);
    return copies.offer;
  }

  /**
   * Yields at once, and then when the pane may look different or `changes` announces, at most once a frame. If the first
   * output since the last frame is a key's plain echo, it yields that text.
   */
  async *watch(pane: string, changes: Changes, signal: AbortSignal): AsyncGenerator<string | undefined> {
    const watcher: Watcher = { pane, changes, heard: 0, keys: new Changes(), earlyFrames: 0 };
    this.watchers.add(watcher);
    let echo: string | undefined;
    const hearFirst = (line: string): void => {
      const text = watcher.earlyFrames > 0 ? PLAIN_OUTPUT.exec(line)?.[1] : undefined;
      echo = text?.replaceAll("\\015", "\r").replaceAll("\\010", "\b");
    };
    try {
      while (!signal.aborted) {
        if (performance.now() - (this.paused.get(pane) ?? Number.NaN) > FLOOD_MS) this.listen(pane, true);
        watcher.heard = 0;
        watcher.hearFirst = undefined;
        const turn = watcher.earlyFrames-- > 0 ? undefined : watcher.keys.next(signal, FRAME_MS);
        const changed = changes.next(signal, this.paused.has(pane) ? FRAME_MS : LOOK_MS);
        yield echo;
        echo = undefined;
        watcher.hearFirst = hearFirst;
        await Promise.all([turn, changed]);
      }
    } finally {
      this.watchers.delete(watcher);
    }
  }

  private async read(server: TmuxServer, session: string, signal: AbortSignal): Promise<void> {
    const attached = new Changes();
    const sending = attached.next(signal);
    const { commands } = this;
    async function* input(): AsyncGenerator<Uint8Array> {
      // Nothing is sent until the attach succeeds, because a server that refuses it may not be the server we know.
      await sending;
      for await (const lines of commands) yield* inPieces(Buffer.from(lines));
    }
    async function* printed(): AsyncGenerator<Uint8Array> {
      for await (const output of server.machine.process.run(server.controlLaunch(session), signal, input()))
        if ("stdout" in output) yield output.stdout;
    }
    for await (const line of readLines(printed(), MAX_LINE_BYTES)) {
      if (this.replies.take(line)) continue;
      const [kind = "", subject = ""] = line.split(" ", 2);
      if (kind !== "%session-changed") this.hear(kind, subject, line);
      else if (subject === session) attached.announce();
      // tmux can move a client to another session when its own ends.
      else return;
    }
  }

  private hear(kind: string, pane: string, line: string): void {
    // Keys go through a paste buffer, whose changes tmux reports since 3.4.
    if (kind.startsWith("%paste-buffer-")) return;
    const isOutput = kind === "%extended-output";
    const copies = this.copies.get(pane);
    if (kind === "%pause") {
      this.paused.set(pane, performance.now());
      copies?.interrupt();
    }
    const isExempt = isOutput && copies?.hear(line);
    const watchers = [...this.watchers].filter((watcher) => !isOutput || watcher.pane === pane);
    for (const watcher of watchers) {
      if (isOutput && watcher.heard === 0) watcher.hearFirst?.(line);
      watcher.heard += isExempt ? 1 : line.length;
      watcher.changes.announce();
    }
    // A pane in view has no watcher for a moment, while its page swaps streams.
    const isUnwanted = watchers.length === 0 ? !copies : watchers.every(({ heard }) => heard > FLOOD_BYTES);
    if (isOutput && isUnwanted && !this.paused.has(pane)) this.listen(pane, false);
  }

  /** Pauses or resumes a pane's output events. With `off`, tmux would stop reading the pane and block its program. */
  private listen(pane: string, wanted: boolean): void {
    if (wanted) this.paused.delete(pane);
    else this.paused.set(pane, performance.now());
    this.run(["refresh-client", "-A", `${pane}:${wanted ? "continue" : "pause"}`]).then(
      // The gap in the output begins at this reply, which has tmux's `%pause` inside it.
      () => wanted || this.copies.get(pane)?.interrupt(),
      () => {},
    );
  }
}
