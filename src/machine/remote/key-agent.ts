import { aborted, pause } from "../../async/abort.ts";
import type { Environment } from "../../protocol/paths.ts";
import { SocketStream } from "../../rpc/socket.ts";
import { spawnTied } from "../local/child.ts";
import { LinkFault, SilenceFault } from "./fault.ts";

/** This message is a length of 1, then SSH_AGENTC_REQUEST_IDENTITIES, which is also what ssh asks first. */
const LIST_KEYS = new Uint8Array([0, 0, 0, 1, 11]);

const WAITS = { slowLoginMs: 3000, answerMs: 10_000 };

/** ssh waits for its key agent forever and silently. This names the agent in the error when it holds up `login`. */
export async function blameKeyAgent<Value>(
  login: Promise<Value>,
  target: string,
  env: Environment,
  { slowLoginMs, answerMs } = WAITS,
): Promise<Value> {
  const over = new AbortController();
  let agent: string | undefined;
  async function watch(): Promise<Value> {
    if (await pause(slowLoginMs, over.signal)) agent = await agentFor(target, env, over.signal).catch(() => undefined);
    if (!agent || !(await hangs(agent, answerMs, over.signal))) return login;
    throw new LinkFault("needs_login", `the key agent at ${agent} does not answer; unlock it or restart it`);
  }
  try {
    return await Promise.race([login, watch()]);
  } catch (error) {
    if (!agent || !(error instanceof SilenceFault)) throw error;
    // The agent does list its keys, so a slow host is as likely a cause, and that passes by itself.
    throw new LinkFault("connecting", `${error.message}; the key agent at ${agent} may be waiting for your approval`);
  } finally {
    over.abort();
  }
}

async function agentFor(target: string, env: Environment, signal: AbortSignal): Promise<string | undefined> {
  const ssh = spawnTied(["ssh", "-G", "--", target], env, env.HOME);
  void aborted(signal).then(() => ssh.stop());
  const [, named = "SSH_AUTH_SOCK"] = /^identityagent (.*)$/m.exec(await new Response(ssh.stdout).text()) ?? [];
  if (named === "none") return undefined;
  return named === "SSH_AUTH_SOCK" || named.startsWith("$") ? env[named.replace("$", "")] : named;
}

/** An agent that is gone does not hang: ssh goes on without it. */
async function hangs(path: string, answerMs: number, signal: AbortSignal): Promise<boolean> {
  const socket = await SocketStream.open({ unix: path }, LIST_KEYS).catch(() => undefined);
  if (!socket) return false;
  const answered = socket[Symbol.asyncIterator]()
    .next()
    .then(
      () => false,
      () => false,
    );
  return Promise.race([answered, pause(answerMs, signal)]).finally(() => socket.close());
}
