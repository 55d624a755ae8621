import { type Patch, patchBetween } from "../../rpc/patch.ts";
import type { SessionRef } from "../../session/ref.ts";
import type { SpaceView } from "./space-view.ts";
import type { Snapshot, World } from "./world.ts";

/** A change to a session's spaces, or to the rest of the world. The first of each holds the whole value. */
export type Update = { session: SessionRef; spaces: Patch } | { world: Patch };

/** Yields only what differs from one snapshot to the next. A session comes before its machine lists it. */
export async function* worldUpdates(snapshots: AsyncIterable<Snapshot>): AsyncGenerator<Update> {
  let sentWorld: World | undefined;
  let sentSpaces = new Map<string, SpaceView[]>();
  for await (const { world, sessions } of snapshots) {
    for (const { session, spaces } of sessions) {
      const patch = patchBetween(sentSpaces.get(JSON.stringify(session)), spaces);
      if (patch) yield { session, spaces: patch };
    }
    sentSpaces = new Map(sessions.map(({ session, spaces }) => [JSON.stringify(session), spaces]));
    const patch = patchBetween(sentWorld, world);
    sentWorld = world;
    if (patch) yield { world: patch };
  }
}
