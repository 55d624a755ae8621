import { TAKE_DEADLINE_MS } from "../../src/protocol/limits.ts";
import { OVVI } from "../../test/support/home.ts";
import { type Launch, type Result, Running } from "../../test/support/process.ts";
import type { Hooks } from "./hooks.ts";
import { payloadOf, type Step, TIMEOUT_S, tokenOf } from "./plan.ts";
import { pairedSubject } from "./reviews.ts";
import { NOTES, type Site, type World } from "./world.ts";

/** The stand-in and the real herdr both run a process for each card. */
const HERDR_NOTES = 2;
/** How many agents of each machine ask for permissions and reviews. They take turns. */
export const AGENTS = 16;

/** One run of the client. */
export interface Run {
  step: Step;
  site: Site;
  /** `detach` is the first half of an `ask` or a `review`, and `wait` the second. */
  verb: Exclude<Step["command"], "ask" | "review" | "drop" | "draft" | "message" | "traffic"> | "detach" | "wait";
  process: Running;
  killed: boolean;
  began: number;
  frozenMs: number;
  deadlineMs: number;
}

export function noteOf({ index, place }: Step, { home }: Site): string {
  return home.at(`${index % (place === "herdr" ? HERDR_NOTES : NOTES)}.md`);
}

/** Every other `forward` only lists its machine's ports. */
export function asksForPort({ index }: Step): boolean {
  return index % 2 === 1;
}

/** Makes the calls that agents make. */
export class Callers {
  readonly live = new Set<Run>();

  constructor(
    private readonly world: World,
    private readonly hooks: Hooks,
    private readonly slackMs: number,
    private readonly ended: (run: Run) => void,
  ) {}

  call(step: Step): Promise<unknown> {
    const { command, index } = step;
    const site = this.siteOf(step);
    const [token, note] = [tokenOf(step), noteOf(step, site)];
    const hook = (verb: Run["verb"], event: object): Promise<Result> =>
      this.run(step, verb, ["hook", "claude"], { stdin: JSON.stringify({ ...event, cwd: site.home.path }) });
    const brief = (verb: Run["verb"], ...words: string[]): Promise<Result> =>
      this.run(step, verb, ["--timeout", String(TIMEOUT_S), "--json", verb, ...words], {
        stdin: verb === "copy" ? payloadOf(step) : undefined,
      });
    switch (command) {
      case "ask":
        return this.detach(step, ["ask", token, "--text"]);
      case "review": {
        const { cwd, words } = step.paired ? pairedSubject(index, site.home) : { cwd: site.home.path, words: [note] };
        const env = { OVVI_CALLER: `agent-${index % AGENTS}` };
        return this.detach(step, ["review", ...words, "--title", token], { cwd, env });
      }
      case "hook":
        return this.hooks.report(step, site, (event) =>
          hook(command, event).then(({ code, stderr }) => code === 0 && stderr === ""),
        );
      case "permission": {
        const asking = { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: token } };
        return hook(command, { ...asking, session_id: `agent-${index % AGENTS}` });
      }
      case "forward": {
        const { refusedPorts } = this.world;
        return brief(command, ...(asksForPort(step) ? [String(refusedPorts[(index >> 1) % refusedPorts.length])] : []));
      }
      case "open":
        return brief(command, note);
      case "notify":
        return brief(command, token);
      default:
        return brief(command === "copy" ? command : "info");
    }
  }

  wait(step: Step, id: string, seconds: number): Promise<Result> {
    return this.run(step, "wait", ["wait", id, "--json", "--timeout", String(seconds)], {}, seconds * 1000);
  }

  /** Every third answer has two collectors at once. */
  private async detach(step: Step, words: string[], launch: Launch = {}): Promise<void> {
    const asked = await this.run(step, "detach", ["--detach", "--json", ...words], launch);
    if (asked.code !== 0) return;
    const length = step.index % 3 === 0 ? 2 : 1;
    await Promise.all(Array.from({ length }, () => this.wait(step, asked.json.id, TIMEOUT_S)));
  }

  private async run(
    step: Step,
    verb: Run["verb"],
    args: string[],
    launch: Launch,
    deadlineMs = TAKE_DEADLINE_MS,
  ): Promise<Result> {
    const site = this.siteOf(step);
    const place = {
      herdr: site.herdr.inPane().env,
      tmux: site.tmux.inPane(),
      // A pane's name of its own makes each desk caller a new asker, which may notify.
      desk: { TMUX_PANE: `%${step.index}` },
    }[step.place];
    const desk = step.place === "desk" && args[0]?.startsWith("--") ? ["--pane", "desk"] : [];
    const began = Date.now();
    const process = new Running([OVVI, ...desk, ...args], {
      cwd: site.home.path,
      ...launch,
      env: { ...site.home.env, ...place, ...launch.env },
    });
    const run: Run = { step, site, verb, process, killed: false, began, frozenMs: 0, deadlineMs };
    this.live.add(run);
    const bound = setInterval(() => {
      const late = Date.now() - began - deadlineMs - run.frozenMs;
      if (late > this.slackMs) process.child.kill("SIGKILL");
      // This hook would wait for a day. An agent ends it so when the person presses Escape.
      else if (late > -1000 && verb === "permission") process.child.kill("SIGTERM");
    }, 500);
    const result = await process.done;
    clearInterval(bound);
    this.live.delete(run);
    run.killed ||= process.child.signalCode === "SIGTERM";
    this.ended(run);
    return result;
  }

  private siteOf(step: Step): Site {
    return this.world.sites[step.site] as Site;
  }
}
