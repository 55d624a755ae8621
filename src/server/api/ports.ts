import * as v from "valibot";
import { Port } from "../../machine/ports.ts";
import { OvviError } from "../../protocol/errors.ts";
import { type Api, call, NoResult } from "../../rpc/contract.ts";
import { Name } from "../../session/ref-schemas.ts";
import type { ServerContext } from "../context.ts";

export const portsContract = {
  ports: {
    /** The person's click approves them. */
    open: call(v.object({ machine: Name, ports: v.array(Port) }), NoResult),
    /** Also withdraws the approval. */
    stop: call(v.object({ machine: Name, port: Port }), NoResult),
  },
};

export function portsApi(context: ServerContext): Api<typeof portsContract> {
  return {
    ports: {
      async open({ machine, ports }) {
        const keeper = context.remotes.keeper(machine);
        if (!keeper) throw new OvviError("bad_argument", "that machine has been removed");
        for (const port of ports) await context.ports.check(keeper.machine, port);
        await context.ports.openAll(keeper.machine, ports);
      },
      stop: async ({ machine, port }) => context.ports.withdraw(machine, port),
    },
  };
}
