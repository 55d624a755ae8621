import { Database } from "bun:sqlite";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { messageOf, OvviError } from "../protocol/errors.ts";
import { RESTART_ADVICE } from "../protocol/version.ts";
import { AgentRecords } from "./agents.ts";
import { Approvals } from "./approvals.ts";
import { CardScopes } from "./card-scopes.ts";
import { ChatRecords } from "./chats.ts";
import { CheckStamp } from "./check-stamp.ts";
import { FinishedClaims } from "./claims.ts";
import { checkPages, meansDamage, repairAdvice, storePath } from "./damage.ts";
import { Desks } from "./desks.ts";
import { Devices } from "./devices.ts";
import { Drafts } from "./drafts.ts";
import { hasOlderFormat, migrate } from "./formats.ts";
import { HeldNotifications } from "./held-notifications.ts";
import { Inbox } from "./inbox.ts";
import { Journal } from "./journal.ts";
import { lockState, type StateLock } from "./lock.ts";
import { MachineRecords } from "./machines.ts";
import { UnsentMessages } from "./messages.ts";
import { PendingRecords } from "./pending.ts";
import { PluginRecords } from "./plugins.ts";
import { PortRecords } from "./ports.ts";
import { ReviewRecords } from "./reviews.ts";
import { Writer } from "./writer.ts";

/** All that a listener remembers, in one SQLite file. */
export class Store {
  readonly writer = new Writer();
  readonly journal: Journal;
  readonly inbox: Inbox;
  readonly heldNotifications: HeldNotifications;
  readonly claims: FinishedClaims;
  readonly drafts: Drafts;
  readonly agents: AgentRecords;
  readonly reviews: ReviewRecords;
  readonly cardScopes: CardScopes;
  readonly machines: MachineRecords;
  readonly pending: PendingRecords;
  readonly messages: UnsentMessages;
  readonly chats: ChatRecords;
  readonly plugins: PluginRecords;
  readonly desks: Desks;
  readonly devices: Devices;
  readonly approvals: Approvals;
  readonly ports: PortRecords;

  private constructor(
    private readonly database: Database,
    private readonly stamp?: CheckStamp,
  ) {
    this.journal = new Journal(database);
    this.inbox = new Inbox(database);
    this.heldNotifications = new HeldNotifications(database, this.writer);
    this.claims = new FinishedClaims(database, this.writer);
    this.drafts = new Drafts(database);
    this.agents = new AgentRecords(database, this.writer);
    this.reviews = new ReviewRecords(database);
    this.cardScopes = new CardScopes(database, this.writer);
    this.machines = new MachineRecords(database);
    this.pending = new PendingRecords(database, this.writer);
    this.messages = new UnsentMessages(database, this.writer);
    this.chats = new ChatRecords(database, this.writer);
    this.plugins = new PluginRecords(database);
    this.desks = new Desks(database);
    this.devices = new Devices(database, this.writer);
    this.approvals = new Approvals(database);
    this.ports = new PortRecords(database);
  }

  /** Opens the store for a local verb. It migrates an older format, unless a listener of that format still runs. */
  static open(stateFolder: string): Store {
    return Store.connect(stateFolder, (database) => {
      if (!hasOlderFormat(database)) return migrate(database);
      const lock = lockState(stateFolder);
      if (!lock) throw new Error(`the running listener is older than this ovvi; ${RESTART_ADVICE}`);
      try {
        checkPages(database);
        migrate(database);
      } finally {
        lock.close();
      }
    });
  }

  /** Opens the store for the listener, whose lock shows that no older listener is using it. */
  static openAndMigrate({ stateFolder }: StateLock, now = Date.now()): Store {
    const stamp = new CheckStamp(storePath(stateFolder), now);
    function prepare(database: Database): void {
      if (!stamp.take() || hasOlderFormat(database)) checkPages(database);
      migrate(database);
    }
    return Store.connect(stateFolder, prepare, stamp);
  }

  private static connect(stateFolder: string, prepare: (database: Database) => void, stamp?: CheckStamp): Store {
    const path = storePath(stateFolder);
    try {
      mkdirSync(stateFolder, { recursive: true, mode: 0o700 });
      if (statSync(stateFolder).mode & 0o077) chmodSync(stateFolder, 0o700);
      const database = new Database(path, { strict: true });
      database.run("PRAGMA busy_timeout = 2000");
      // This comes before the journal mode is set, so that a store of a newer format is refused untouched.
      prepare(database);
      // With WAL, NORMAL survives a crash or a power cut whole, and puts no fsync in the path of a request.
      database.run("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
      return new Store(database, stamp);
    } catch (error) {
      const advice = meansDamage(error) ? `. It is damaged: ${repairAdvice(path)}` : "";
      throw new OvviError("failed", `cannot open the store ${path}: ${messageOf(error)}${advice}`);
    }
  }

  /** Returns the id that names this listener's presence files, so that a restart replaces any that a crash left. */
  listenerId(): string {
    return this.chosenOnce("listener", () => crypto.randomUUID().slice(0, 8));
  }

  /** Returns a setting, which `choose` makes the first time that it is needed. */
  chosenOnce(name: string, choose: () => string): string {
    const known = this.setting(name);
    if (known !== undefined) return known;
    const value = choose();
    this.remember(name, value);
    return value;
  }

  setting(name: string): string | undefined {
    return this.database.query<{ value: string }, [string]>("SELECT value FROM settings WHERE name = ?").get(name)
      ?.value;
  }

  remember(name: string, value: string): void {
    this.database.run("INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)", [name, value]);
  }

  close(): void {
    this.database.close();
    this.stamp?.leave();
  }
}
