import { onAbort, pause } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import type { Gap } from "../protocol/agent-state.ts";

/** A frozen machine or multiplexer delays a survey only this long. */
const SURVEY_MS = 3000;

/** One connection's reading of a machine. */
export interface Reading {
  gap(): Gap | undefined;
  /** Brings all that is polled up to date. */
  survey(): Promise<void>;
}

/** How much of each machine the listener sees, so that no screen calls quiet what it cannot see. */
export class Coverage {
  readonly changes = new Changes();
  private readonly readings = new Map<string, Reading>();

  enter(machine: string, reading: Reading, signal: AbortSignal): void {
    this.readings.set(machine, reading);
    onAbort(signal, () => {
      if (this.readings.get(machine) === reading) this.readings.delete(machine);
      this.changes.announce();
    });
    this.changes.announce();
  }

  gapOf(machine: string): Gap | undefined {
    const reading = this.readings.get(machine);
    return reading ? reading.gap() : "not_connected";
  }

  async survey(): Promise<void> {
    const surveys = [...this.readings.values()].map((reading) => reading.survey());
    await Promise.race([Promise.allSettled(surveys), pause(SURVEY_MS)]);
  }
}
