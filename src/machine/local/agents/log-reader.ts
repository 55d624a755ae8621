import { AgentLog } from "../../../client/agent-log.ts";
import { hostName } from "../../../client/host.ts";
import { isThisHost } from "../../../client/posted.ts";
import { logNameOf, MAX_LOGS, parseLines } from "../../../protocol/agent-log.ts";
import { PRESENCE_INTERVAL_MS } from "../../../protocol/limits.ts";
import { MAILBOXES, type MailboxName } from "../../../protocol/paths.ts";
import { type AgentNews, BYTES_PER_LOOK, type LogRef } from "../../agents.ts";

/** Several hooks can each add a log before one of them makes room. */
const MAX_READ = MAX_LOGS + 50;
/** A log is reported gone only after this long, by when a folder that is being deleted has gone too. */
const MISSING_MS = 800;

interface Known {
  log: LogRef;
  version: string;
  missedAt?: number;
  /** Whose a log is depends on the listeners, if another name than this host's wrote it. */
  sureUntil: number;
  /** The length and hash of what has been yielded. It is absent for another host's log. */
  sent?: { length: number; hash: number | bigint };
}

/** Reports what has changed in this host's logs since the last look. */
export class LogReader {
  private readonly known = new Map<string, Known>();

  constructor(private readonly home: string) {}

  *news(names: Record<MailboxName, string[]>): Generator<AgentNews> {
    const gone = new Map(this.known);
    for (const mailbox of MAILBOXES) {
      let room = BYTES_PER_LOOK[mailbox];
      for (const name of [...new Set(names[mailbox].flatMap((file) => logNameOf(file) ?? []))].slice(0, MAX_READ)) {
        const file = new AgentLog(this.home, mailbox, name);
        const version = file.version();
        if (version === undefined) continue;
        gone.delete(mailbox + name);
        const known = this.known.get(mailbox + name);
        if ((known?.version === version && performance.now() < known.sureUntil) || room < 0) continue;
        const text = file.read();
        room -= text.length;
        yield* this.read({ mailbox, name }, version, text);
      }
    }
    for (const [key, known] of gone) {
      const { log, sent } = known;
      // A listing can miss both halves of a log while one takes the other's place.
      if (new AgentLog(this.home, log.mailbox, log.name).version() !== undefined) continue;
      known.missedAt ??= performance.now();
      if (performance.now() - known.missedAt < MISSING_MS) continue;
      this.known.delete(key);
      if (sent) yield { logGone: log };
    }
  }

  private *read(log: LogRef, version: string, text: string): Generator<AgentNews> {
    const key = log.mailbox + log.name;
    const before = this.known.get(key)?.sent;
    const writer = lastWriter(text);
    const sureUntil =
      !writer || writer.host === hostName() ? Number.POSITIVE_INFINITY : performance.now() + PRESENCE_INTERVAL_MS;
    const sent = writer && isThisHost(this.home, writer) ? { length: text.length, hash: Bun.hash(text) } : undefined;
    this.known.set(key, { log, version, sent, sureUntil });
    const kept = before && Bun.hash(text.slice(0, before.length)) === before.hash ? before.length : undefined;
    if (sent) yield { log, lines: text.slice(kept), anew: kept === undefined, version };
    else if (before) yield { logGone: log };
  }
}

/** Hosts can share a home. An agent belongs to the host that wrote its last whole line. */
function lastWriter(text: string): { host: string; host_id: string } | undefined {
  for (const line of text.split("\n").toReversed()) {
    const { host, host_id } = parseLines(line)[0] ?? {};
    if (typeof host === "string") return { host, host_id: typeof host_id === "string" ? host_id : "" };
  }
  return undefined;
}
