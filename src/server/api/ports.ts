import * as v from "valibot";
import { Port } from "../../machine/ports.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult } from "../../rpc/contract.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { OpenServerContext } from "../context.ts";

const OFFERED_MS = 600_000;

export const windowPortsContract = {
  ports: {
    /** The person's click counts as approval of the ports. */
    open: call(v.object({ machine: Name, ports: v.array(Port) }), NoResult),
    /** Opens, for a limited time, the ports that an open `browse` item lists. */
    openOffered: call(v.object({ id: Name }), NoResult),
    /** Stops forwarding the port, and withdraws its approval. */
    stop: call(v.object({ machine: Name, port: Port }), NoResult),
  },
};

export function portsApi(context: OpenServerContext): Api<typeof windowPortsContract> {
  async function open(machine: string, ports: number[], forMs?: number): Promise<void> {
    const keeper = context.remotes.keeper(machine);
    if (!keeper) throw new OvviError("bad_argument", "that machine has been removed");
    const { port: own } = context.origin;
    if (ports.includes(own)) throw new OvviError("bad_argument", `port ${own} is the window's own`);
    await context.ports.check(keeper.machine, ports);
    await context.ports.openAll(keeper.machine, ports, { forMs });
  }

  return {
    ports: {
      open: ({ machine, ports }) => open(machine, ports),
      async openOffered({ id }) {
        const item = context.pending.open().find((item) => item.id === id);
        if (item?.kind !== "browse") throw new OvviError("bad_argument", "that has been answered or withdrawn");
        if (item.payload.ports.length > 0) await open(item.machineId, item.payload.ports, OFFERED_MS);
      },
      stop: async ({ machine, port }) => context.ports.withdraw(machine, port),
    },
  };
}
