import { onAbort } from "../async/abort.ts";
import { Changes } from "../async/changes.ts";
import { LOCAL_ID } from "../machine/machine.ts";
import type { DialContext, DialProgress } from "../machine/remote/dial.ts";
import { LinkFault } from "../machine/remote/fault.ts";
import type { Link } from "../machine/remote/link.ts";
import { LinkKeeper } from "../machine/remote/link-keeper.ts";
import { OvviError } from "../protocol/errors.ts";
import type { MachineRecord, MachineRecords } from "../store/machines.ts";

const MAX_MACHINES = 100;
const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,62}$/u;

/** Starts using a new link to a machine. The result's `leave` ends that use cleanly. */
export type LinkUser = (link: Link, ended: AbortSignal) => { ready: Promise<void>; leave(): Promise<void> };

interface Member {
  keeper: LinkKeeper;
  /** Leaves the machine, lets `last` use the link if it is connected, and hangs up. */
  stop(last?: (link: Link) => Promise<void>): Promise<void>;
}

/** The remote machines of one listener. */
export class RemoteMachines {
  /** Fires when a machine is added or removed, or changes its name or state. */
  readonly changes = new Changes();
  private readonly members = new Map<string, Member>();
  private readonly joining = new Map<string, Member>();

  constructor(
    private readonly saved: MachineRecords,
    private readonly dialContext: Omit<DialContext, "nameOf">,
    private readonly linkUserFor: (keeper: LinkKeeper, signal: AbortSignal) => LinkUser,
  ) {}

  start(records = this.saved.all()): void {
    for (const record of records) this.members.set(record.id, this.keep(record));
  }

  keeper(id: string): LinkKeeper | undefined {
    return this.members.get(id)?.keeper;
  }

  keepers(): LinkKeeper[] {
    return [...this.members.values()].map((member) => member.keeper);
  }

  /** Finds a machine by its id, or by its name in any letter case. */
  find(word: string): MachineRecord {
    const records = this.saved.all();
    const found = records.find(({ id }) => id === word) ?? records.find(({ name }) => sameName(name, word));
    if (found) return found;
    throw new OvviError("bad_argument", `there is no machine ${word}; \`ovvi machine list\` shows them`);
  }

  /** Yields the upload's progress. The machine is saved only once it is connected. */
  async *add(record: MachineRecord, signal: AbortSignal): AsyncGenerator<DialProgress> {
    this.checkName(record.name, record.id);
    if (this.saved.all().length >= MAX_MACHINES) {
      throw new OvviError("bad_argument", `a listener keeps at most ${MAX_MACHINES} machines`);
    }
    // The handshake detects a duplicate machine only while the original is connected.
    const twin = this.saved.all().find(({ target, via }) => target === record.target && via === record.via);
    if (twin) throw new LinkFault("incompatible", `that is the same account on the same host as ${twin.name}`);
    const member = this.keep(record);
    this.joining.set(record.id, member);
    try {
      yield* member.keeper.outcome(signal);
      this.saved.add(record);
      this.members.set(record.id, member);
      this.changes.announce();
    } finally {
      this.joining.delete(record.id);
      if (!this.members.has(record.id)) await member.stop();
    }
  }

  rename(id: string, name: string): void {
    this.checkName(name, id);
    this.saved.rename(id, name);
    const keeper = this.keeper(id);
    if (keeper) keeper.record.name = name;
    this.changes.announce();
  }

  async remove(id: string, last: (link: Link) => Promise<void>): Promise<void> {
    const member = this.members.get(id);
    this.saved.remove(id);
    this.members.delete(id);
    this.changes.announce();
    await member?.stop(last);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.members.values(), ...this.joining.values()].map((member) => member.stop()));
  }

  private nameOf(id: string): string | undefined {
    return id === LOCAL_ID ? "this listener" : (this.keeper(id) ?? this.joining.get(id)?.keeper)?.record.name;
  }

  private checkName(name: string, id: string): void {
    if (!NAME.test(name)) {
      throw new OvviError("bad_argument", "a machine's name is up to 63 letters, digits and _ . @ -, such as devbox");
    }
    const others = [...this.saved.all(), ...[...this.joining.values()].map((member) => member.keeper.record)];
    if (others.some((other) => other.id !== id && sameName(other.name, name))) {
      throw new OvviError("bad_argument", `there is a machine named ${name} already`);
    }
  }

  private keep(record: MachineRecord): Member {
    const stop = new AbortController();
    const keeper = new LinkKeeper(record, { ...this.dialContext, nameOf: (id) => this.nameOf(id) });
    const useLink = this.linkUserFor(keeper, stop.signal);
    let leave: (() => Promise<void>) | undefined;
    keeper.changes.listen(() => this.changes.announce(), stop.signal);
    const kept = keeper.keep((link, ended) => {
      const visit = useLink(link, ended);
      leave = visit.leave;
      onAbort(ended, () => {
        leave = undefined;
      });
      return visit.ready;
    }, stop.signal);
    return {
      keeper,
      async stop(last) {
        await leave?.();
        if (keeper.link) await last?.(keeper.link);
        stop.abort();
        await kept;
      },
    };
  }
}

function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
