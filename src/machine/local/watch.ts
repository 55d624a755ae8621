import { watch } from "node:fs";
import { Changes } from "../../async/changes.ts";
import { messageOf } from "../../protocol/errors.ts";
import { requestIdOf } from "../../protocol/id.ts";
import { type Environment, MAILBOXES, type MailboxName, wakePath } from "../../protocol/paths.ts";
import type { RequestEvent, Slot } from "../contract.ts";
import { Backlog } from "./backlog.ts";
import { canWatch, watchesQuickly } from "./can-watch.ts";
import type { Mailbox } from "./mailbox.ts";
import type { PresenceFile } from "./presence.ts";
import { installShim } from "./shim.ts";
import { sweep, sweepRecords } from "./sweep.ts";
import { hearWakeUps } from "./wake-ups.ts";

/** Rescans back up the watch, which can overflow and misses what other hosts write to a network disk. */
const RESCAN_MS = 1000;
const TIDY_MS = 60_000;
const SWEEP_MS = 600_000;

interface WatchOptions {
  mailbox: Mailbox;
  presence: PresenceFile;
  home: string;
  listener: string;
  env: Environment;
  executable: string;
  warn(message: string): void;
}

export async function* watchMailbox(
  { mailbox, presence, home, listener, env, executable, warn }: WatchOptions,
  signal: AbortSignal,
): AsyncGenerator<RequestEvent> {
  const hints = new Map<string, Slot>();
  const hinted = new Changes();
  const watchers = new Map<MailboxName, { identity: string; open: { close(): void }[] }>();
  const backlogs = { rpc: new Backlog(home, "rpc"), sandbox: new Backlog(home, "sandbox") };
  const faults = new Set<string>();

  function hint(name: MailboxName, id: string | undefined): void {
    if (!id) return;
    hints.set(`${name}/${id}`, { mailbox: name, id });
    hinted.announce();
  }

  /** Runs a step and warns if it fails. A lasting fault, such as a full disk, is reported only once. */
  function attempt(what: string, step: () => void): void {
    try {
      step();
      faults.delete(what);
    } catch (error) {
      if (!faults.has(what)) warn(`cannot ${what}: ${messageOf(error)}`);
      faults.add(what);
    }
  }

  function tidy(moment: "connect" | "tidy" = "tidy"): void {
    attempt("write the shim", () => installShim(home, executable, moment));
  }

  function startWatching(name: MailboxName, identity: string): void {
    const folder = mailbox.folder(name);
    const open: { close(): void }[] = [];
    watchers.set(name, { identity, open });
    attempt(`watch ${folder}, so requests will be slow`, () => {
      if (canWatch(env)) {
        const watcher = watch(folder, (_event, file) => hint(name, requestIdOf(file ?? "")));
        open.push(watcher.on("error", () => watchers.set(name, { identity: "", open })));
      }
      if (!watchesQuickly(env)) open.push(hearWakeUps(wakePath(folder, listener), (id) => hint(name, id)));
    });
  }

  function rescan(name: MailboxName): void {
    const identity = mailbox.prepare(name);
    const known = watchers.get(name);
    if (known?.identity !== identity) {
      for (const watcher of known?.open ?? []) watcher.close();
      startWatching(name, identity);
      // Someone cleared the cache, and the shim and our presence went with it.
      if (known) {
        tidy();
        presence.restore();
      }
    }
    for (const { id } of backlogs[name].due()) hint(name, id);
  }

  const rescanAll = (): void => {
    attempt("write the presence file", () => presence.followHostName());
    for (const name of MAILBOXES) attempt(`use ${mailbox.folder(name)}`, () => rescan(name));
  };
  const sweepMailbox = (): void => attempt("sweep the mailbox", () => sweep(home));
  const sweepAll = (): void => {
    sweepMailbox();
    attempt("remove old claims and reviews", () => sweepRecords(home));
  };
  rescanAll();
  sweepMailbox();
  tidy("connect");
  const timers = [setInterval(rescanAll, RESCAN_MS), setInterval(tidy, TIDY_MS), setInterval(sweepAll, SWEEP_MS)];
  try {
    for await (const _ of hinted.follow(signal)) {
      for (const [key, slot] of hints) {
        hints.delete(key);
        let event = null as RequestEvent | null;
        attempt("read a request", () => {
          event = mailbox.look(slot);
        });
        if (event) yield event;
      }
    }
  } finally {
    for (const timer of timers) clearInterval(timer);
    for (const watcher of [...watchers.values()].flatMap(({ open }) => open)) watcher.close();
  }
}
