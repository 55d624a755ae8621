import { pause } from "../async/abort.ts";
import type { Changes } from "../async/changes.ts";
import type { Machine } from "../machine/machine.ts";
import { shorten } from "../protocol/text.ts";
import type { SessionIndex } from "../session/session-index.ts";
import type { Windows } from "../view/windows.ts";
import { type HookLogs, hasEnded, type Log } from "./hook-logs.ts";
import { SETTLE_MS } from "./hooked.ts";
import type { HooksTable } from "./progress.ts";
import { withScreen } from "./quiet-dialogs.ts";
import type { Agents } from "./registry.ts";

const TICK_MS = 500;
const POLLED_TEXT = 2000;
/** Ticks between polls, with a window open and without. With a window, `needs_you` is polled on every tick. */
const [TICKS_WITH_WINDOW, TICKS_WITHOUT] = [4, 20];
/** An agent whose process is not known has ended after this long without an event. */
const SILENCE_MS = 24 * 3_600_000;
/** The log of an ended agent stays this long, so that its last turn is announced and pushed. */
const ENDED_MS = 60_000;

/** Which working agents a poll covers. The `quiet` ones can open a dialog, or fail, with no event. */
type Working = "all" | "quiet" | "none";

interface PollingContext {
  machine: Machine;
  logs: HookLogs;
  table: HooksTable;
  agents: Agents;
  windows: Windows;
  sessionIndex: SessionIndex;
  /** Whether a message waits on the machine, and so needs to know when its agent is idle. */
  hasMessages(): boolean;
}

/** Looks at one machine's agents for what no hook reports: a kill, an answer or a stop in the terminal, a dialog. */
export class Polling {
  constructor(private readonly context: PollingContext) {}

  async run(signal: AbortSignal): Promise<void> {
    const { windows, agents, machine } = this.context;
    const { descriptions } = agents;
    const screens = (async () => {
      for await (const _ of this.whileWatched(signal)) await agents.readScreens(machine.id);
    })();
    // A slow transcript must not hold back the repositories, by which a window groups the agents.
    const details = [() => descriptions.readCheckouts(machine), () => descriptions.readTranscripts(machine)].map(
      async (read) => {
        for await (const _ of this.whileWatched(signal, agents.changes)) await read().catch(() => {});
      },
    );
    for (let tick = 0; await pause(TICK_MS, signal); tick++) {
      if (agents.hookedOn(machine.id).length === 0) await agents.changes.next(signal, TICK_MS * TICKS_WITHOUT);
      const watched = windows.count > 0 || this.context.hasMessages();
      const due = tick % (watched ? TICKS_WITH_WINDOW : TICKS_WITHOUT) === 0;
      if (due) await Promise.all([this.removeGone(), descriptions.tendNames(machine).catch(() => {})]);
      if (due || watched) await this.poll(!due ? "none" : watched ? "all" : "quiet");
    }
    await Promise.all([screens, ...details]);
  }

  /** Looks at everything once, for a caller that lists the agents with no window open. */
  async survey(): Promise<void> {
    const { agents, machine } = this.context;
    await this.removeGone();
    const found = await this.poll("all");
    const details = [agents.descriptions.readCheckouts(machine), agents.descriptions.readTranscripts(machine)];
    await Promise.allSettled([agents.readScreens(machine.id), ...details, found && pause(TICK_MS / 5)]);
  }

  /** Yields at each tick while a window is open, and sooner if `hints` fires. */
  private async *whileWatched(signal: AbortSignal, hints?: Changes): AsyncGenerator<void> {
    const { windows } = this.context;
    while (!signal.aborted) {
      if (windows.count === 0) await windows.changes.next(signal);
      else {
        const hinted = hints?.next(signal, TICK_MS);
        yield;
        await (hinted ?? pause(TICK_MS, signal));
      }
    }
  }

  private async removeGone(): Promise<void> {
    const { machine, logs, agents, sessionIndex } = this.context;
    // The call fails while the machine's link is down, and then nothing is known of the processes.
    for (const log of await logs.markGone(logs.all()).catch(() => [])) logs.publish(log);
    for (const log of logs.all()) {
      const record = agents.hooked(log.id)?.record;
      const isSilent = record && Date.now() - record.updated > SILENCE_MS;
      if (
        record &&
        !record.process &&
        !hasEnded(log) &&
        (isSilent || (record.at && sessionIndex.hasClosed(record.at)))
      ) {
        log.goneAfter = log.progress?.last.id;
        logs.publish(log);
      }
      log.endedAt = hasEnded(log) || !log.progress ? (log.endedAt ?? performance.now()) : undefined;
      if (log.endedAt !== undefined && performance.now() - log.endedAt > ENDED_MS)
        machine.agents.remove({ log: log.ref, version: log.version }).catch(() => {});
    }
    logs.findLostPanes(false);
  }

  /** Polls the agents that need the person, and some working ones. Returns whether any was found in another state. */
  private async poll(working: Working): Promise<boolean> {
    const found = await Promise.all(
      this.context.logs.all().map((log) => this.pollOne(log, working).catch(() => false)),
    );
    return found.includes(true);
  }

  /** What a poll finds goes into the log, so that every listener has it. */
  private async pollOne({ id, ref, progress }: Log, working: Working): Promise<boolean> {
    const { machine, agents, table, sessionIndex } = this.context;
    const record = agents.hooked(id)?.record;
    const hooks = record && table.get(record.program);
    if (!record || !hooks || !progress || Date.now() - record.updated < SETTLE_MS) return false;
    const isDue = working === "all" || (working === "quiet" && (hooks.hasQuietDialogs || hooks.failsQuietly));
    if (record.state !== "needs_you" && !(record.state === "working" && isDue)) return false;
    let found = await hooks.poll?.(machine, record, { turn: progress.turn.since, last: progress.last.time });
    const target = hooks.hasQuietDialogs && record.at && !record.headless && sessionIndex.find(record.at);
    if (target && agents.hookedIn(target)?.id === id) found = await withScreen(found, record, target, agents);
    const [state, text] = [found?.state, found?.text && shorten(found.text, POLLED_TEXT)];
    if (!state || (state === record.state && (text || record.text) === record.text)) return false;
    const settles = progress.asks.map(({ id }) => id);
    const polled = { state, text, after: progress.last.id };
    await machine.agents.append({
      log: ref,
      line: { id: crypto.randomUUID(), polled, settles, allowed: state === "working" },
    });
    return true;
  }
}
