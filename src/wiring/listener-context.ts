import { withdrawOldNews } from "../agents/announce.ts";
import { Coverage } from "../agents/coverage.ts";
import { Keyboards } from "../agents/keyboards.ts";
import { Messages } from "../agents/messages/messages.ts";
import { MissedQuestions } from "../agents/messages/missed.ts";
import { Agents } from "../agents/registry.ts";
import { Notices } from "../attention/notices.ts";
import { Notifier } from "../attention/notifier.ts";
import { OtherListeners } from "../attention/other-listeners.ts";
import { PendingItems } from "../attention/pending-items.ts";
import { Pusher } from "../attention/pusher.ts";
import { CardPlacer } from "../cards/card-placer.ts";
import { Catalogue } from "../cards/catalogue.ts";
import { COMMANDS } from "../commands/table.ts";
import { ConfigFile } from "../config/file.ts";
import { configFolder, configPath, stateFolder } from "../config/folders.ts";
import { Desktop } from "../desktop/desktop.ts";
import { ForwardedPorts } from "../forward/forwarded-ports.ts";
import type { ListenerContext } from "../listener/context.ts";
import { readHealth } from "../listener/health.ts";
import { journalLine } from "../listener/journal-line.ts";
import { ownBinary } from "../machine/local/own-binary.ts";
import { BuildCache } from "../plugins/build-cache.ts";
import { Installer } from "../plugins/installer.ts";
import { Plugins } from "../plugins/plugins.ts";
import { Registry } from "../plugins/registry.ts";
import { Tools } from "../plugins/tools.ts";
import type { Environment } from "../protocol/paths.ts";
import { AgentCards } from "../review/agent-cards.ts";
import { CardOwners } from "../review/card-owners.ts";
import { Reviews } from "../review/reviews.ts";
import { BranchTotals } from "../review/totals/branch-totals.ts";
import { SessionIndex } from "../session/session-index.ts";
import type { Store } from "../store/store.ts";
import { EndedConversations } from "../tasks/ended.ts";
import { Remembered } from "../tasks/remembered.ts";
import { Tasks } from "../tasks/tasks.ts";
import { UnstartedTasks } from "../tasks/unstarted.ts";
import { View } from "../view/view.ts";
import type { Logger } from "./logger.ts";

interface ContextOptions {
  desk: boolean;
  env: Environment;
  store: Store;
  logger: Logger;
  signal: AbortSignal;
}

/** Wires together what all machines and windows of one listener share. */
export function createListenerContext({ desk, env, store, logger, signal }: ContextOptions): ListenerContext {
  const { tell, warn } = logger;
  const { inbox, heldNotifications, writer } = store;
  writer.retryUntil(signal, warn);
  const configFile = new ConfigFile(configPath(env), warn);
  const config: ListenerContext["config"] = () => configFile.current();
  const desktop = new Desktop(config, { platform: process.platform, env });
  const sessionIndex = new SessionIndex();
  const view = new View(sessionIndex, store, signal);
  const { windows } = view;
  const notices = new Notices(windows, sessionIndex, signal);
  const pending = new PendingItems(store.pending);
  const storageOf = (name: string): { read(): string | undefined; write(text: string): void } => ({
    read: () => store.setting(name),
    write: (text) => void writer.write(`the ${name}`, () => store.remember(name, text)),
  });
  const pusher = new Pusher({ config, storage: storageOf("push record"), now: Date.now, warn });
  const notifier = new Notifier({
    config,
    desktop,
    pusher,
    windows,
    notices,
    sessionIndex,
    inbox,
    heldNotifications,
    writer,
    pending,
    now: Date.now,
    warn,
    signal,
  });
  const kept = `${stateFolder(env)}/plugins`;
  const tools = new Tools(ownBinary(env), `${kept}/bin`, env);
  const registry = new Registry(`${configFolder(env)}/plugins`, store.plugins);
  const plugins = new Plugins(registry, new BuildCache(kept), store.plugins, tools);
  const installer = new Installer(plugins, tools, store.listenerId());
  installer.sweep();
  const agents = new Agents({ records: store.agents, chatRecords: store.chats, pending, sessionIndex, signal });
  withdrawOldNews(agents, notifier, signal);
  const messages = new Messages(store.messages, { agents, sessionIndex }, signal);
  const cardOwners = new CardOwners({ agents, sessionIndex, windows, storage: storageOf("card owners"), signal });
  const cardPlacer = new CardPlacer(view, {
    isUnfinished: (machine, card) => reviews.cards.isUnfinished(machine, card),
    assign: (machine, iid, content) => reviews.scopes.assign(machine, iid, content),
    closed: (machine, iid) => cardOwners.forget(machine, iid),
  });
  const reviews: Reviews = new Reviews({
    view,
    records: store.reviews,
    cardScopes: store.cardScopes,
    drafts: store.drafts,
    pending,
    sessionIndex,
    cardPlacer,
    cardOwners,
    messages,
    agents,
    writer,
    signal,
  });
  const catalogue = new Catalogue(() => plugins.kinds());
  const unstarted = new UnstartedTasks({ agents, sessionIndex }, signal);
  const ended = new EndedConversations({ agents, sessionIndex });
  return {
    id: store.listenerId(),
    stopping: signal,
    services: {
      commands: COMMANDS,
      desktop,
      notifier,
      pusher,
      view,
      sessionIndex,
      plugins,
      installer,
      notices,
      pending,
      otherListeners: new OtherListeners(),
      agents,
      coverage: new Coverage(),
      keyboards: new Keyboards(agents),
      messages,
      missed: new MissedQuestions(messages, { agents, sessionIndex }),
      reviews,
      tasks: new Tasks({ agents, messages, sessionIndex, ended, unstarted, config }),
      unstarted,
      drafts: store.drafts,
      ended,
      remembered: new Remembered(store),
      ports: new ForwardedPorts(store.ports, signal),
      catalogue,
      cardPlacer,
      cardOwners,
      agentCards: new AgentCards({ agents, sessionIndex, catalogue, cardPlacer, cardOwners, reviews, writer, signal }),
      branchTotals: new BranchTotals({ agents, sessionIndex, windows, reviews, signal }),
      health: () => readHealth(configFile, desktop, env),
    },
    desks: store.desks,
    finishedClaims: store.claims,
    desk,
    config,
    rank() {
      if (windows.inUse()) return "in_use";
      // A phone's idle page must not draw requests from a laptop that is awake to the listener that is always on.
      return (windows.count > 0 && !config().name) || desktop.exists() ? "away" : "headless";
    },
    isSaved: (machine) => store.machines.all().some(({ id }) => id === machine),
    isRecorded: (request) => store.journal.has(request),
    record(entry) {
      // All entries have one subject, so that a disk that stays full cannot fill the memory too.
      void writer.write("the journal", () => {
        const stored = store.journal.record(entry);
        logger.line(() => journalLine(stored));
      });
    },
    tell,
    warn,
  };
}
