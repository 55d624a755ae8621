import { TAKE_DEADLINE_MS } from "../../src/protocol/limits.ts";
import { OVVI } from "../../test/support/home.ts";
import { type Result, Running } from "../../test/support/process.ts";
import { type Step, tokenOf } from "./plan.ts";
import { NOTES, type Site, type World } from "./world.ts";

const TIMEOUT_S = 2;
/** The stand-in and the real herdr both run a process for each card. */
const HERDR_NOTES = 2;
const AGENTS = 16;

/** One run of the client. */
export interface Run {
  step: Step;
  site: Site;
  /** `detach` is the first half of an `ask` or a `review`, and `wait` the second. */
  verb: Exclude<Step["command"], "ask" | "review" | "drop" | "draft"> | "detach" | "wait";
  process: Running;
  killed: boolean;
  began: number;
  frozenMs: number;
  deadlineMs: number;
}

/** Its length is all that the answer to a `copy` tells, so that differs between calls that are near in time. */
export function payloadOf(step: Pick<Step, "index">): string {
  return `${`${tokenOf(step)}|`.padEnd(20 + (step.index % 1000), ".")}\n`;
}

export function noteOf({ index, place }: Step, { home }: Site): string {
  return home.at(`${index % (place === "herdr" ? HERDR_NOTES : NOTES)}.md`);
}

/** Makes the calls that agents make. */
export class Callers {
  readonly live = new Set<Run>();

  constructor(
    private readonly world: World,
    private readonly slackMs: number,
    private readonly ended: (run: Run) => void,
  ) {}

  call(step: Step): Promise<unknown> {
    const { command, index } = step;
    const [token, note] = [tokenOf(step), noteOf(step, this.siteOf(step))];
    const brief = (verb: Run["verb"], ...words: string[]): Promise<Result> =>
      this.run(step, verb, ["--timeout", String(TIMEOUT_S), "--json", verb, ...words]);
    switch (command) {
      case "ask":
        return this.detach(step, ["ask", token, "--text"]);
      case "review":
        return this.detach(step, ["review", note, "--title", token]);
      case "hook":
      case "permission":
        return this.run(step, command, ["hook", "claude"]);
      case "forward":
        return brief(command, String(this.world.ports[index % this.world.ports.length]));
      case "open":
        return brief(command, note);
      case "notify":
        return brief(command, token);
      default:
        return brief(command === "copy" ? command : "info");
    }
  }

  wait(step: Step, id: string, seconds: number): Promise<Result> {
    return this.run(step, "wait", ["wait", id, "--json", "--timeout", String(seconds)], seconds * 1000);
  }

  /** Every third answer has two collectors at once. */
  private async detach(step: Step, words: string[]): Promise<void> {
    const asked = await this.run(step, "detach", ["--detach", "--json", ...words]);
    if (asked.code !== 0) return;
    const length = step.index % 3 === 0 ? 2 : 1;
    await Promise.all(Array.from({ length }, () => this.wait(step, asked.json.id, TIMEOUT_S)));
  }

  private async run(step: Step, verb: Run["verb"], args: string[], deadlineMs = TAKE_DEADLINE_MS): Promise<Result> {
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
      env: { ...site.home.env, ...place },
      stdin: inputOf(step, site),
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

function inputOf(step: Step, { home }: Site): string | undefined {
  const { command, index } = step;
  const token = tokenOf(step);
  if (command === "copy") return payloadOf(step);
  if (command !== "hook" && command !== "permission") return undefined;
  const event =
    command === "permission"
      ? { hook_event_name: "PermissionRequest", tool_name: "Bash", tool_input: { command: token } }
      : { hook_event_name: ["UserPromptSubmit", "Stop", "SessionEnd"][index % 3], prompt: token };
  return JSON.stringify({ ...event, session_id: `agent-${index % AGENTS}`, cwd: home.path });
}
