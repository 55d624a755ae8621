import { Changes } from "../async/changes.ts";
import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { TAKE_DEADLINE_MS } from "../protocol/limits.ts";
import { DESK } from "../protocol/pane.ts";
import { agentOfFrom, type Ring } from "../protocol/ring.ts";
import { shorten } from "../protocol/text.ts";
import type { Desks } from "../store/desks.ts";
import type { Asker, Target } from "./asker.ts";
import { Desk } from "./desk/session.ts";
import type { FoundAsker, IncomingRequest, ProviderContext, SessionProvider } from "./provider.ts";
import { PROVIDERS } from "./providers.ts";
import type { Pane, Session } from "./session.ts";

interface SessionsOptions extends Pick<ProviderContext, "servesDesk" | "requestAnnounced" | "config" | "signal"> {
  desks: Desks;
}

/** The sessions of one machine, from every provider, for as long as one connection to it lasts. */
export class Sessions {
  /** Fires when a session comes or goes. */
  readonly changes = new Changes();
  /** Fires when something in a session changes. */
  readonly contents = new Changes();
  readonly providers: readonly SessionProvider[];
  readonly desk: Desk;

  constructor(
    readonly machine: Machine,
    { desks, ...options }: SessionsOptions,
  ) {
    const contentsChanged = (): void => this.contents.announce();
    this.desk = new Desk(machine, desks, contentsChanged);
    const context: ProviderContext = {
      ...options,
      machine,
      desk: this.desk,
      freeName: (wanted, reserved) => this.freeName(wanted, reserved),
      sessionsChanged: () => this.changes.announce(),
      contentsChanged,
    };
    this.providers = PROVIDERS.map((Provider) => new Provider(context));
  }

  all(): Session[] {
    return this.providers.flatMap((provider) => provider.sessions());
  }

  async discover(): Promise<void> {
    await Promise.all(this.providers.map((provider) => provider.discover?.()));
  }

  /** Finds and reads every session now, for a caller that lists them with no window open. */
  async survey(): Promise<void> {
    await Promise.allSettled(this.providers.map((provider) => provider.survey?.()));
    await Promise.allSettled(this.all().map((session) => session.refresh?.()));
  }

  /** Returns undefined when the request is not this listener's to take. */
  async findAsker(request: IncomingRequest): Promise<FoundAsker | undefined> {
    for (const provider of this.providers) {
      const asker = await provider.findAsker(request);
      if (asker) return asker;
    }
    return undefined;
  }

  /** Finds who made a request that needs no taking, or is taken already. If its pane has closed, it is on the desk. */
  async locate(given: Ring, confined: boolean): Promise<Omit<Asker, "cwd">> {
    const ring = { ...given, pane: given.pane ?? DESK };
    const request = { id: "", ring, confined, mustDeliver: true, takeBy: Date.now() + TAKE_DEADLINE_MS };
    const found = await this.findAsker(request).catch(() => undefined);
    return this.askerAt(found ?? { session: this.desk, pane: this.desk.knownPane(DESK) as Pane }, ring, confined);
  }

  askerAt(found: FoundAsker, { from, caller }: Ring, confined: boolean): Omit<Asker, "cwd"> {
    return { ...found, machine: this.machine, from, caller, agent: found.pane.agent ?? agentOfFrom(from), confined };
  }

  /** The pane that a command's argument names. */
  async findPane(word: string, asker: FoundAsker): Promise<Target> {
    for (const provider of this.providers) {
      const address = provider.parsePane(word);
      if (address) return provider.findPane(address, asker);
    }
    const examples = this.providers.flatMap((provider) => provider.paneExamples);
    const choice = `${examples.slice(0, -1).join(", ")} or ${examples.at(-1)}`;
    throw new OvviError("bad_argument", `${JSON.stringify(shorten(word, 80))} is not a pane; write ${choice}`);
  }

  /** Makes a name unique, because servers under different config folders can share a name. */
  private freeName(wanted: string, reserved: readonly string[] = []): string {
    const taken = new Set([...reserved, ...this.all().map((session) => session.name)]);
    let name = wanted;
    for (let count = 2; taken.has(name); count++) name = `${wanted}-${count}`;
    return name;
  }
}
