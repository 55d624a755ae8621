import { TAKE_DEADLINE_MS } from "../../src/protocol/limits.ts";
import { OVVI } from "../../test/support/home.ts";
import { type Result, Running } from "../../test/support/process.ts";
import type { Step } from "./plan.ts";
import { DEADLINE_MS, NOTES, type Site, type World } from "./world.ts";

export const CALLERS = 32;
const TIMEOUT_S = 2;
/** The stand-in and the real herdr both run a process for each card. */
const HERDR_NOTES = 2;

/** One run of the client. */
export interface Run {
  step: Step;
  site: Site;
  /** `detach` is the first half of an `ask`, and `wait` the second. */
  verb: Exclude<Step["command"], "ask"> | "detach" | "wait";
  process: Running;
  killed: boolean;
  frozenMs: number;
  deadlineMs: number;
  ms: number;
  result?: Result;
}

export function tokenOf({ index }: Step): string {
  return `call-${index}`;
}

/** Its length is all that the answer to a `copy` tells, so that differs between calls that are near in time. */
export function payloadOf(step: Step): string {
  return `${`${tokenOf(step)}|`.padEnd(20 + (step.index % 1000), ".")}\n`;
}

export function noteOf({ index, inHerdr }: Step, { home }: Site): string {
  return home.at(`${index % (inHerdr ? HERDR_NOTES : NOTES)}.md`);
}

/** Makes the calls of a plan, and keeps how each ended. */
export class Callers {
  readonly runs: Run[] = [];
  readonly live = new Set<Run>();
  /** The ids of the questions whose `wait` ran out of time. */
  readonly standing = new Map<Step, string>();

  constructor(
    private readonly world: World,
    private readonly slackMs: number,
  ) {}

  async follow(plan: Step[], begin: (step: Step) => void, signal?: AbortSignal): Promise<void> {
    const steps = plan.values();
    const caller = async (): Promise<void> => {
      for (const step of steps) {
        if (signal?.aborted) return;
        const calling = this.call(step);
        begin(step);
        await calling;
      }
    };
    await Promise.all(Array.from({ length: CALLERS }, caller));
  }

  /** Once the faults are over, there is no excuse for an answer not to come. */
  collect(step: Step, id: string): Promise<Result> {
    return this.wait(step, id, DEADLINE_MS / 4000);
  }

  private async call(step: Step): Promise<void> {
    const { command } = step;
    const brief = ["--timeout", String(TIMEOUT_S), "--json"];
    if (command !== "ask") {
      const words = { copy: [], info: [], open: [noteOf(step, this.siteOf(step))], notify: [tokenOf(step)] }[command];
      await this.run(step, command, [...brief, command, ...words], Math.max(TIMEOUT_S * 1000, TAKE_DEADLINE_MS));
      return;
    }
    const asked = await this.run(step, "detach", ["--detach", "--json", "ask", tokenOf(step), "--text"]);
    if (asked.code !== 0) return;
    const { code } = await this.wait(step, asked.json.id, TIMEOUT_S);
    if (code === 4) this.standing.set(step, asked.json.id);
  }

  private wait(step: Step, id: string, seconds: number): Promise<Result> {
    return this.run(step, "wait", ["wait", id, "--json", "--timeout", String(seconds)], seconds * 1000);
  }

  private async run(step: Step, verb: Run["verb"], args: string[], deadlineMs = TAKE_DEADLINE_MS): Promise<Result> {
    const site = this.siteOf(step);
    // A tmux pane of its own makes each desk caller a new asker, which may notify.
    const place = step.inHerdr ? site.herdr.inPane().env : { TMUX_PANE: `%${step.index}` };
    const process = new Running([OVVI, ...(step.inHerdr || verb === "wait" ? [] : ["--pane", "desk"]), ...args], {
      cwd: site.home.path,
      env: { ...site.home.env, ...place },
      stdin: verb === "copy" ? payloadOf(step) : undefined,
    });
    const start = performance.now();
    const run: Run = { step, site, verb, process, killed: false, frozenMs: 0, deadlineMs, ms: 0 };
    this.runs.push(run);
    this.live.add(run);
    const bound = setInterval(() => {
      if (performance.now() - start > deadlineMs + run.frozenMs + this.slackMs) process.child.kill("SIGKILL");
    }, 500);
    await process.child.exited;
    run.ms = performance.now() - start;
    clearInterval(bound);
    this.live.delete(run);
    run.result = await process.done;
    return run.result;
  }

  private siteOf(step: Step): Site {
    return this.world.sites[step.site] as Site;
  }
}
