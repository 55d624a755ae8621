import { type FSWatcher, lstatSync, mkdirSync, watch } from "node:fs";
import { stat } from "node:fs/promises";
import { Changes } from "../../../async/changes.ts";
import { AgentLog } from "../../../client/agent-log.ts";
import { namesIn } from "../../../client/files.ts";
import { logNameOf } from "../../../protocol/agent-log.ts";
import { agentsFolder, messagesFolder } from "../../../protocol/paths.ts";
import type { AgentNews } from "../../agents.ts";
import type { MachineApi } from "../../contract.ts";
import type { Mailbox } from "../mailbox.ts";
import { readCheckout } from "./checkout.ts";
import { claims } from "./claims.ts";
import { ItemReader, itemIdOf } from "./item-reader.ts";
import { ItemFiles } from "./items.ts";
import { LogReader } from "./log-reader.ts";
import { messageFiles, OutboxReader } from "./messages.ts";
import { isNameFile, NameReader, writeName } from "./names.ts";

const RESCAN_MS = 1000;

interface Options {
  home: string;
  listener: string;
  mailbox: Mailbox;
  canWatch: boolean;
}

export function agentFiles(options: Options): Pick<MachineApi, "agents" | "items" | "claims" | "messages"> {
  const { home, listener } = options;
  const items = new ItemFiles(home, listener);
  return {
    agents: {
      watch: (_params, signal) => watchAgents(options, items, signal),
      async append({ log: { mailbox, name }, line, first, age }) {
        const log = new AgentLog(home, mailbox, name);
        const time = Date.now() - (age ?? 0);
        if (first && log.version() !== undefined) return;
        if (age === undefined || !(Number(log.events().at(-1)?.time) > time)) log.append(line, time);
      },
      async remove({ log: { mailbox, name }, version }) {
        const log = new AgentLog(home, mailbox, name);
        if (log.version() === version) log.remove();
      },
      name: async ({ first, ...name }) => writeName(home, name, first),
      checkouts: ({ folders }) => Promise.all(folders.map(readCheckout)),
      sizes: ({ paths }) => Promise.all(paths.map(sizeOf)),
    },
    items: {
      post: async ({ id, file }) => items.post(id, file),
      settle: async ({ answer, ...slot }) => items.settle(slot, answer),
      forget: async (slot) => items.forget(slot),
    },
    claims: claims(home, listener),
    messages: messageFiles(home),
  };
}

async function sizeOf(path: string): Promise<number | null> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ? stats.size : null;
}

function isOfAgent(file: string): boolean {
  return Boolean(logNameOf(file) ?? itemIdOf(file)[0]) || isNameFile(file);
}

async function* watchAgents(
  { home, mailbox, canWatch }: Options,
  items: ItemFiles,
  signal: AbortSignal,
): AsyncGenerator<AgentNews> {
  const hinted = new Changes();
  const [logs, open, outbox] = [new LogReader(home), new ItemReader(home, mailbox), new OutboxReader(home)];
  const given = new NameReader(home);
  const watchers = new Map<string, { identity: string; watcher?: FSWatcher }>();

  /** Lists a folder, and watches it afresh if it has been replaced. Without a watch, the rescan still finds all. */
  function list(folder: string, matters = isOfAgent): string[] {
    try {
      if (!lstatSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { recursive: true, mode: 0o700 });
      const stats = lstatSync(folder);
      if (!stats.isDirectory()) return [];
      const identity = `${stats.ino} ${stats.birthtimeMs}`;
      if (watchers.get(folder)?.identity !== identity) {
        watchers.get(folder)?.watcher?.close();
        watchers.set(folder, { identity });
        const hint = (_event: string, file: string | null): void => {
          if (!file || matters(file)) hinted.announce();
        };
        if (canWatch) watchers.set(folder, { identity, watcher: watch(folder, hint).on("error", () => {}) });
      }
    } catch {
      // The disk may be full, or have no watches left.
    }
    return namesIn(folder);
  }

  let [reported, timedAt] = [undefined as string | undefined, 0];
  try {
    for await (const _ of hinted.follow(signal, RESCAN_MS)) {
      list(messagesFolder(home), () => true);
      // The outbox is read first, so that no message is newer than what is known of its agent.
      const messages = outbox.news();
      const names = { rpc: list(agentsFolder(home, "rpc")), sandbox: list(agentsFolder(home, "sandbox")) };
      const timed = performance.now() - timedAt >= RESCAN_MS * 0.9;
      if (timed) {
        timedAt = performance.now();
        items.finishAnswers(names.rpc);
      }
      let count = 0;
      for (const source of [messages, given.news(names.rpc), logs.news(names), open.news(names, timed)]) {
        for (const news of source) {
          count++;
          yield news;
        }
      }
      const identity = watchers.get(agentsFolder(home, "rpc"))?.identity ?? "";
      if (count > 0 || identity !== reported) yield { caughtUp: identity, now: Date.now() };
      reported = identity;
    }
  } finally {
    for (const { watcher } of watchers.values()) watcher?.close();
  }
}
