import { basename } from "node:path";
import type { Machine } from "../../machine/machine.ts";
import { runOn } from "../../machine/run.ts";
import { OvviError } from "../../protocol/errors.ts";
import { shorten } from "../../protocol/text.ts";
import { type Run, scriptOf, type TmuxCommand } from "./script.ts";

export const ANSWER_MS = 5000;
const MAX_PRINTED_BYTES = 4 * 2 ** 20;
const LIFE = "#{pid}-#{start_time}";
const REPLACED = "ovvi: another server has this socket";
/** These variables are blanked, or tmux would take the listener's own pane for the current pane. */
const OUTSIDE_TMUX = { TMUX: "", TMUX_PANE: "" };

/** The server has exited, whether or not another has its socket now. */
export class ServerGone extends OvviError {
  constructor() {
    super("pane_not_found", "the tmux server has exited");
  }
}

/** One run of a tmux server. Pane ids start again after a restart, so its commands never run on a later server. */
export class TmuxServer {
  /** When the server last answered, by `performance.now()`. */
  answeredAt = performance.now();

  private constructor(
    readonly machine: Machine,
    readonly socket: string,
    /** The server's process id and start time. */
    readonly life: string,
    private readonly client: readonly string[],
  ) {}

  /** Connects to a server. It can refuse a client of another version, so with `pid` its own program is tried next. */
  static async at(machine: Machine, socket: string, pid?: string): Promise<TmuxServer> {
    try {
      return await TmuxServer.reach(machine, "tmux", socket);
    } catch (error) {
      const program = pid && (await machine.files.stat({ path: `/proc/${pid}/exe` }))?.real;
      if (!program || basename(program) !== "tmux") throw error;
      return TmuxServer.reach(machine, program, socket);
    }
  }

  private static async reach(machine: Machine, program: string, socket: string): Promise<TmuxServer> {
    // `-N` starts no server, and `-u` keeps text that is not ASCII whatever the locale.
    const client = [program, "-N", "-u", "-S", socket];
    const life = (await runTmux(machine, [...client, "display-message", "-p", LIFE])).trim();
    if (!/^\d{1,10}-\d{1,12}$/.test(life)) throw new OvviError("failed", `no tmux answers at ${socket}`);
    return new TmuxServer(machine, socket, life, client);
  }

  get pid(): string {
    return this.life.slice(0, this.life.indexOf("-"));
  }

  /** Sends the commands on standard input, because tmux refuses a command line of more than 16 KB. */
  readonly run: Run = async (...commands) => {
    const script = Buffer.from(`${scriptOf([this.guarded(commands)])}\n`);
    const printed = await runTmux(this.machine, [...this.client, "source-file", "-"], script);
    if (printed === `${REPLACED}\n`) throw new ServerGone();
    this.answeredAt = performance.now();
    return printed;
  };

  /** Returns the command for a control client that resizes nothing, and leaves the session's environment alone. */
  controlLaunch(session: string): { argv: string[]; env: Record<string, string> } {
    const attach = ["attach-session", "-E", "-f", "ignore-size,pause-after=1", "-t", session];
    return { argv: [...this.client, "-C", ...this.guarded([attach])], env: OUTSIDE_TMUX };
  }

  private guarded(commands: TmuxCommand[]): string[] {
    const refusal = scriptOf([["display-message", "-p", REPLACED]]);
    return ["if-shell", "-F", `#{==:${LIFE},${this.life}}`, scriptOf(commands), refusal];
  }
}

export async function runTmux(machine: Machine, argv: string[], stdin?: Uint8Array): Promise<string> {
  const launch = { argv, env: OUTSIDE_TMUX, stdin, limit: MAX_PRINTED_BYTES };
  const deadline = AbortSignal.timeout(ANSWER_MS);
  const { code, stdout, stderr, truncated } = await runOn(machine, launch, deadline);
  if (deadline.aborted) throw new OvviError("failed", `tmux gave no answer within ${ANSWER_MS / 1000} s`);
  if (truncated) throw new OvviError("failed", "tmux printed more than 4 MiB");
  if (code === 0) return stdout.toString();
  if (/^(no server running|error connecting|server exited)/.test(stderr)) throw new ServerGone();
  throw new OvviError("failed", `tmux: ${shorten(stderr.trim(), 300)}`);
}
