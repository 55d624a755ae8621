import * as v from "valibot";
import { onAbort } from "../../async/abort.ts";
import { Queue } from "../../async/queue.ts";
import { type Api, stream, typeOnly } from "../../rpc/contract.ts";
import type { OpenServerContext } from "../context.ts";
import { type GrantLimit, type GrantRequest, grantFile, PURPOSES } from "../grants/file-grant.ts";
import { downloadsApi, downloadsContract } from "./downloads.ts";
import { diskApi, diskContract, machineById, OnDisk } from "./files.ts";

/** Each followed file becomes a watch on the file's machine. */
const FOLLOWED_FILES = 64;
const TOLD_REFUSALS = 20;

export interface Grant {
  /** The address that stands for the folder `root`. Both end in a slash. */
  base: string;
  root: string;
  /** The path of the requested file, relative to both `base` and `root`. */
  entry: string;
}

export const explorerContract = {
  ...diskContract,
  ...downloadsContract,
  grants: {
    /** Yields a grant that lasts as long as the stream, and then the path of each file that is requested through it. */
    hold: stream(
      v.object({ ...OnDisk.entries, purpose: v.picklist(PURPOSES), script: v.optional(v.string()) }),
      typeOnly<Grant | GrantRequest>(),
    ),
  },
};

export function explorerApi(
  context: OpenServerContext,
  limitOn?: (machine: string) => GrantLimit,
): Api<typeof explorerContract> {
  return {
    ...diskApi(context),
    ...downloadsApi(context),
    grants: {
      async *hold({ machine, ...asked }, signal) {
        const [wanted, refused] = [new Set<string>(), new Set<string>()];
        const requested = new Queue<GrantRequest>();
        onAbort(signal, () => requested.end());
        function hear(request: GrantRequest): void {
          const [told, path, room] =
            "wanted" in request ? [wanted, request.wanted, FOLLOWED_FILES] : [refused, request.refused, TOLD_REFUSALS];
          if (told.has(path) || told.size >= room) return;
          told.add(path);
          requested.push(request);
        }
        const { handler, ...granted } = await grantFile(machineById(context, machine), asked, hear, limitOn?.(machine));
        yield { ...granted, base: context.grants.hold(handler, signal) };
        yield* requested;
      },
    },
  };
}
