import { pause } from "../../async/abort.ts";
import type { Removal } from "../../machine/link.ts";
import type { LinkKeeper } from "../../machine/remote/link-keeper.ts";
import { messageOf } from "../../protocol/errors.ts";
import type { MachineRecord, MachineRecords } from "../../store/machines.ts";
import type { RemoteMachines } from "../remote-machines.ts";
import type { ControlApi, MachineEntry } from "./contract.ts";

/** How long a removal waits for a machine that is just connecting, to tidy up there. */
const REMOVAL_WAIT_MS = 15_000;
/** A frozen machine must not hold the list up. */
const REFRESH_WAIT_MS = 250;

export function machineEntry({ id, name, target, via }: MachineRecord, keeper: LinkKeeper | undefined): MachineEntry {
  const link = keeper?.state === "connected" ? keeper.link : undefined;
  return {
    id,
    name,
    target,
    via,
    state: keeper?.state ?? "connecting",
    reason: keeper ? (keeper.reason ?? null) : "no listener is running",
    version: link?.release ?? null,
    rtt_ms: link ? Math.round(link.roundTripMs * 10) / 10 : null,
  };
}

/** Implements `ovvi machine`, in the listener or, when no listener runs, in the verb's own process. */
export function machinesApi(remotes: RemoteMachines, saved: MachineRecords): ControlApi["machines"] {
  function entry(word: string): MachineEntry {
    const record = remotes.find(word);
    return machineEntry(record, remotes.keeper(record.id));
  }

  function keeperOf(word: string): LinkKeeper {
    const record = remotes.find(word);
    if (!remotes.keeper(record.id)) remotes.start([record]);
    return remotes.keeper(record.id) as LinkKeeper;
  }

  return {
    async list() {
      await Promise.race([Promise.all(remotes.keepers().map((keeper) => keeper.refresh())), pause(REFRESH_WAIT_MS)]);
      return saved.all().map((record) => machineEntry(record, remotes.keeper(record.id)));
    },

    find: async ({ machine }) => entry(machine),

    async *add(params, signal) {
      const record = { ...params, id: crypto.randomUUID() };
      for await (const progress of remotes.add(record, signal)) yield { progress };
      // The machine is served even if this install fails, so a read-only home is not an error.
      const installed = await remotes
        .keeper(record.id)
        ?.link?.api.link.install({})
        .catch(() => undefined);
      yield { machine: entry(record.id), installed };
    },

    async *retry({ machine }, signal) {
      const keeper = keeperOf(machine);
      keeper.retry();
      for await (const progress of keeper.outcome(signal)) yield { progress };
      yield { machine: entry(keeper.record.id) };
    },

    async rename({ machine, name }) {
      const { id } = remotes.find(machine);
      remotes.rename(id, name);
      return entry(id);
    },

    async remove({ machine }) {
      const keeper = keeperOf(machine);
      let removal: Removal = { left: "the link dropped", undone: [], kept: [] };
      // The machine is dialled again, because its last fault may be long past.
      keeper.retry();
      try {
        await Array.fromAsync(keeper.outcome(AbortSignal.timeout(REMOVAL_WAIT_MS)));
      } catch (error) {
        removal.left = `it could not be reached (${messageOf(error)})`;
      }
      await remotes.remove(keeper.record.id, async (link) => {
        removal = await link.api.link.remove({}).catch((error: unknown) => ({ ...removal, left: messageOf(error) }));
      });
      return { id: keeper.record.id, name: keeper.record.name, ...removal };
    },
  };
}
