import * as v from "valibot";
import { onAbort } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import { type Api, stream, typeOnly } from "../../rpc/contract.ts";
import type { OpenServerContext } from "../context.ts";
import { grantFile, PURPOSES } from "../grants/file-grant.ts";
import { diskApi, diskContract, machineOf, OnDisk } from "./files.ts";

/** Each becomes a watch on the file's machine. */
const FOLLOWED_FILES = 64;

export interface Grant {
  /** The address that stands for the folder `root`. Both end in a slash. */
  base: string;
  root: string;
  /** The path below both of the file that it was asked for. */
  entry: string;
}

export const explorerContract = {
  ...diskContract,
  grants: {
    /** A grant that lasts as long as the stream, and then the path of each file that is asked of it. */
    hold: stream(
      v.object({ ...OnDisk.entries, purpose: v.picklist(PURPOSES) }),
      typeOnly<Grant | { wanted: string }>(),
    ),
  },
};

export function explorerApi(context: OpenServerContext): Api<typeof explorerContract> {
  return {
    ...diskApi(context),
    grants: {
      async *hold({ machine, path, purpose }, signal) {
        const told = new Set<string>();
        const requested = new Queue<{ wanted: string }>();
        onAbort(signal, () => requested.end());
        const { handler, ...granted } = await grantFile(machineOf(context, machine), path, purpose, (wanted) => {
          if (told.has(wanted) || told.size >= FOLLOWED_FILES) return;
          told.add(wanted);
          requested.push({ wanted });
        });
        yield { ...granted, base: context.grants.hold(handler, signal) };
        yield* requested;
      },
    },
  };
}
