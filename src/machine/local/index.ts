import { homeFolder } from "../../client/host.ts";
import type { Environment } from "../../protocol/paths.ts";
import type { MachineApi } from "../contract.ts";
import { LOCAL_ID, type Machine } from "../machine.ts";
import { agentFiles } from "./agents/index.ts";
import { canWatch, watchesQuickly } from "./can-watch.ts";
import { conversations } from "./conversations.ts";
import { files } from "./files.ts";
import { herdrSockets } from "./herdr.ts";
import { Mailbox } from "./mailbox.ts";
import { orphansOf } from "./orphans.ts";
import { ports } from "./ports.ts";
import { PresenceFile } from "./presence.ts";
import { reviewFiles } from "./reviews.ts";
import { processes } from "./run.ts";
import { setupSteps } from "./setup.ts";
import { exchange } from "./socket.ts";
import { sqlite } from "./sqlite.ts";
import { tree } from "./tree.ts";
import { uploads } from "./uploads.ts";
import { watchMailbox } from "./watch.ts";

export interface LocalOptions {
  env: Environment;
  /** The id of the listener that this machine is offered to. */
  listener: string;
  /** The ovvi binary that runs here, by the path that `ownBinary` gives. */
  executable: string;
  warn(message: string): void;
}

/** The machine that this process runs on. */
export function localApi({ env, listener, executable, warn }: LocalOptions): MachineApi {
  const home = homeFolder(env);
  const presence = new PresenceFile(home, listener);
  const wake = watchesQuickly(env) ? undefined : listener;
  const mailbox = new Mailbox(home, presence, listener);
  return {
    mailbox: {
      watch: (_params, signal) => watchMailbox({ mailbox, presence, home, listener, env, executable, warn }, signal),
      look: async (slot) => mailbox.look(slot),
      take: async ({ ticket, ...slot }) => mailbox.take(slot, ticket),
      awaited: async (slot) => mailbox.isAwaited(slot),
      uncollected: async (slot) => mailbox.isUncollected(slot),
      extend: async (slot) => mailbox.extend(slot),
      orphans: () => orphansOf(mailbox, listener),
      answer: async ({ answer, kept, ...slot }) => mailbox.answer(slot, answer, kept),
    },
    presence: {
      write: async (contents) => presence.write({ ...contents, wake }),
      others: (_params, signal) => presence.watchOthers(signal),
      leave: async () => presence.leave(),
    },
    ...agentFiles({ home, listener, mailbox, canWatch: canWatch(env) }),
    herdr: herdrSockets(env),
    files: files(home, canWatch(env)),
    tree,
    uploads: uploads(home),
    reviews: reviewFiles(home),
    ports,
    sqlite,
    setup: setupSteps(env, executable),
    conversations: conversations(env, executable),
    process: processes(env),
    socket: { exchange },
  };
}

/** `givenName` is the listener's `name`, because "This machine" tells a phone nothing. */
export function localMachine(options: LocalOptions, givenName?: () => string | undefined): Machine {
  return {
    ...localApi(options),
    id: LOCAL_ID,
    get name() {
      return givenName?.() ?? (process.platform === "darwin" ? "This Mac" : "This machine");
    },
    remote: false,
    roundTripMs: 0,
    reachable: async () => true,
  };
}
