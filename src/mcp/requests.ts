import { callerEnvironment } from "../agents/table.ts";
import { Call, type OutgoingRequest } from "../client/call.ts";
import { detach } from "../client/detached.ts";
import { homeFolder } from "../client/host.ts";
import { RequestFiles } from "../client/request-files.ts";
import { currentStatus } from "../client/status.ts";
import { collect } from "../collect/collect.ts";
import type { Answer } from "../protocol/answer.ts";
import { codeOf, type ErrorCode, OvviError } from "../protocol/errors.ts";
import { workingFolder } from "../protocol/launch.ts";
import { ASK_TIMEOUT_S } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import type { Environment } from "../protocol/paths.ts";
import { traitsOf } from "../protocol/traits.ts";

/** Codex and the SDK's client give a tool 60 s. */
export const TOOL_WAIT_S = 45;

/** Carries tool calls to a listener. The server runs outside its agent's sandbox, so it confines each call itself. */
export class McpRequests {
  private env: Environment;
  private readonly inherited: Environment;
  private readonly unsent = new WeakMap<AbortSignal, () => void>();

  constructor(env: Environment) {
    // Each running agent has a server of its own.
    this.inherited = { ...env, OVVI_CALLER: crypto.randomUUID() };
    this.env = this.inherited;
  }

  /** An agent may say only in a call's `_meta` which of its conversations this server is for. */
  noteCaller(meta: Record<string, unknown>): void {
    this.env = callerEnvironment(this.inherited, meta);
  }

  async send(argv: string[], signal: AbortSignal, input?: Uint8Array): Promise<object> {
    signal.throwIfAborted();
    const call = new Call({ ...this.outgoing(argv), timeout: TOOL_WAIT_S, longest: ASK_TIMEOUT_S, input }, this.env);
    signal.addEventListener("abort", () => call.files.remove());
    const answer = await call.answerUnlessExtended(signal);
    return answer ? resultOrThrow(answer) : { id: call.files.id, pending: true };
  }

  async ask(argv: string[], seconds: number, signal: AbortSignal): Promise<object> {
    const { id, queued } = await detach(this.outgoing(argv), this.env);
    const withdraw = (): void => {
      if (!traitsOf(argv[0]).stands) RequestFiles.find(homeFolder(this.env), id)?.remove();
    };
    if (signal.aborted) withdraw();
    signal.addEventListener("abort", withdraw);
    return queued ? { id, pending: true, queued } : this.wait(id, seconds, signal);
  }

  /** The answer stays in the mailbox until `replied` says that the agent has it. */
  async wait(id: string, seconds: number, signal: AbortSignal): Promise<object> {
    const arrived = Promise.withResolvers<Answer>();
    const deliver = (answer: Answer): Promise<void> =>
      new Promise((resolve, reject) => {
        signal.throwIfAborted();
        signal.addEventListener("abort", reject);
        this.unsent.set(signal, resolve);
        arrived.resolve(answer);
      });
    collect(id, seconds, this.env, deliver, signal).catch(arrived.reject);
    let answer: Answer;
    try {
      answer = await arrived.promise;
    } catch (error) {
      if (codeOf(error) === "timeout") return { id, pending: true };
      throw error;
    }
    return resultOrThrow(answer);
  }

  /** Records that the reply to the tool call with this signal has been written. */
  replied(signal: AbortSignal): void {
    this.unsent.get(signal)?.();
  }

  status(): Promise<object> {
    return currentStatus(this.pane, this.env);
  }

  private get pane(): string | undefined {
    return this.env.HERDR_PANE_ID ? undefined : DESK;
  }

  private outgoing(argv: string[]): OutgoingRequest {
    return { cwd: workingFolder(this.env), argv, pane: this.pane, mailboxes: ["sandbox"], vouches: true };
  }
}

function resultOrThrow({ code, stdout, stderr }: Answer): object {
  const value = tryParseJson(stdout) ?? { text: stdout };
  if (code === 0) return value;
  throw new OvviError(value.error?.code ?? "failed", value.error?.message ?? stderr.trim());
}

/** A request detached from a shell may not have asked for JSON, and a person's answer can begin like JSON. */
function tryParseJson(stdout: string): { text?: string; error?: { code?: ErrorCode; message?: string } } | undefined {
  try {
    return /^[[{]/.test(stdout) ? JSON.parse(stdout) : undefined;
  } catch {
    return undefined;
  }
}
