import { onAbort, pause } from "../../async/abort.ts";
import { messageOf } from "../../protocol/errors.ts";
import { BUN_VARIABLES } from "../../protocol/launch.ts";
import type { Environment } from "../../protocol/paths.ts";
import { oneLine, shorten } from "../../protocol/text.ts";
import { type RawItem, sizeOf } from "../../rpc/frames.ts";
import { readLines } from "../../rpc/lines.ts";
import { readPipe, writeTo } from "../../rpc/pipe.ts";
import { type Child, spawnTied } from "../local/child.ts";
import { LinkFault, SilenceFault } from "./fault.ts";
import { sshFault } from "./route.ts";

/** Long enough for a jump host, a slow login, and the first start of a large binary. */
const STEP_DEADLINE_MS = 40_000;
/** A login's greeting comes before our own lines, and may be long, but not endless. */
const MAX_CHATTER_BYTES = 1024 * 1024;
const COMPLAINT_LINES = 3;

/** A `sh` on another machine that reads its commands from us. */
export class RemoteShell {
  readonly lines: AsyncGenerator<string | RawItem>;
  readonly stdin: Bun.FileSink;
  /** Fires for each line on standard error. */
  complained?: (line: string) => void;
  private readonly child: Child;
  private readonly marker = `ovvi-${crypto.randomUUID()}`;
  private readonly heardAll: Promise<void>;
  private complaints: string[] = [];

  constructor(argv: readonly string[], env: Environment, signal: AbortSignal) {
    // Batch mode does not reach the ssh that a ProxyJump starts, which would raise a password dialog.
    this.child = spawnTied(argv, { ...env, SSH_ASKPASS_REQUIRE: "never" }, env.HOME);
    this.stdin = this.child.stdin;
    this.lines = readPipe(this.child.stdout);
    this.heardAll = this.hearComplaints().catch(() => {});
    const watching = onAbort(signal, () => void this.close());
    void this.child.exited.then(watching.cancel);
  }

  /**
   * Runs a script, which reports by calling `say`, and returns the first thing it says. The braces make `sh` read the
   * whole script before running any of it, so whatever we send afterwards reaches the program that it starts.
   */
  async ask(script: string): Promise<string> {
    const say = `say() { printf '\\n${this.marker} %s\\n' "$*"; }`;
    writeTo(this.stdin, `{\nunset ${BUN_VARIABLES}\n${say}\n${script}\n}\n`).catch(() => {});
    return this.hear();
  }

  /** Returns the next thing that the script says. */
  hear(deadlineMs = STEP_DEADLINE_MS): Promise<string> {
    return this.within(this.nextSaid(), deadlineMs);
  }

  /** Turns silence, and the end of the connection, into a fault that names the cause. */
  async within<Value>(step: Promise<Value>, deadlineMs = STEP_DEADLINE_MS): Promise<Value> {
    const done = new AbortController();
    const late = pause(deadlineMs, done.signal).then((): never => {
      throw new SilenceFault(deadlineMs);
    });
    try {
      return await Promise.race([step, late]);
    } catch (error) {
      throw error instanceof LinkFault ? error : await this.fault(messageOf(error));
    } finally {
      done.abort();
    }
  }

  /** Why the connection ended, in ssh's or the remote's own words where there are any. */
  async fault(otherwise: string): Promise<LinkFault> {
    await Promise.race([this.heardAll, pause(500)]);
    const complaint = this.complaints.join(" ");
    return complaint ? sshFault(complaint) : new LinkFault("connecting", otherwise);
  }

  endInput(): void {
    void (async () => this.stdin.end())().catch(() => {});
  }

  /** Closes the shell's input, which lets the far end tidy up, and signals the process only if it does not exit. */
  async close(): Promise<void> {
    this.endInput();
    const timer = setTimeout(() => this.child.stop(), 500);
    await this.child.exited;
    clearTimeout(timer);
  }

  private async nextSaid(): Promise<string> {
    for (let chatter = 0; chatter < MAX_CHATTER_BYTES; ) {
      const { done, value } = await this.lines.next();
      if (done) throw new Error("the connection closed");
      if (typeof value === "string" && value.startsWith(`${this.marker} `)) {
        // What the login printed explains no later failure.
        this.complaints = [];
        return value.slice(this.marker.length + 1);
      }
      chatter += sizeOf(value) + 1;
    }
    throw new LinkFault("connecting", "the login prints without end");
  }

  private async hearComplaints(): Promise<void> {
    for await (const line of readLines(this.child.stderr, MAX_CHATTER_BYTES)) {
      const complaint = shorten(oneLine(line).trim(), 300);
      if (complaint === "" || complaint.startsWith("Warning: Permanently added")) continue;
      this.complaints = [...this.complaints, complaint].slice(-COMPLAINT_LINES);
      this.complained?.(complaint);
    }
  }
}
