import { Changes } from "../async/changes.ts";
import { scopeMachine, subjectOf } from "../comments/scope.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { type HistoryState, ReviewHistory } from "../rounds/history.ts";
import type { SessionIndex } from "../session/session-index.ts";
import { moveStored, type Stored } from "./stored-round.ts";

/** Finds the history of each scope's review. */
export class Histories {
  /** Fires when this listener has changed any history. */
  readonly changes = new Changes();
  private readonly moving = new Map<string, Promise<void>>();

  constructor(
    private readonly store: Stored,
    private readonly sessionIndex: SessionIndex,
  ) {}

  machineOf(scope: string): Machine {
    const machine = this.sessionIndex.sessionsOf(scopeMachine(scope))?.machine;
    if (machine) return machine;
    throw new OvviError("failed", "The machine is not connected.");
  }

  async of(scope: string): Promise<ReviewHistory> {
    const machine = this.machineOf(scope);
    const move = this.moving.get(scope) ?? moveStored(this.store, machine, scope);
    this.moving.set(scope, move);
    await move.finally(() => this.moving.delete(scope));
    return new ReviewHistory(machine, subjectOf(scope), () => this.changes.announce());
  }

  /** Yields the history at once, and whenever it may have changed. It yields nothing while the machine is away. */
  async *follow(scope: string, signal: AbortSignal): AsyncGenerator<HistoryState> {
    while (!signal.aborted) {
      const failed = new AbortController();
      const working = AbortSignal.any([signal, failed.signal]);
      try {
        const [history, hints] = [await this.of(scope), new Changes()];
        this.changes.listen(() => hints.announce(), working);
        const watch = async (): Promise<void> => {
          for await (const _ of history.watch(working)) hints.announce();
        };
        watch().catch(() => failed.abort());
        for await (const _ of hints.follow(working)) yield await history.read();
      } catch {
        // The link is down, and the history is read again once it may be back.
      } finally {
        failed.abort();
      }
      await this.sessionIndex.changes.next(signal, 1000);
    }
  }
}
