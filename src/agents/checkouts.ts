import { isDeepStrictEqual } from "node:util";
import type { Checkout } from "../machine/agents.ts";
import type { Machine } from "../machine/machine.ts";
import { oneLine } from "../protocol/text.ts";
import type { AgentView } from "./view.ts";

/** A switch of branch shows within this time. */
const FRESH_MS = 2000;

type Place = Pick<AgentView, "machine" | "folder">;

/** The repository and the branch of each folder that an agent works in. */
export class Checkouts {
  private readonly known = new Map<string, { checkout: Checkout; at: number }>();

  constructor(private readonly changed: () => void) {}

  of(place: Place): Checkout | undefined {
    return this.known.get(placeKey(place))?.checkout;
  }

  keepOnly(places: readonly Place[]): void {
    const kept = new Set(places.map(placeKey));
    for (const key of this.known.keys()) if (!kept.has(key)) this.known.delete(key);
  }

  /** Reads all of a machine's folders once one of them is due, so that they share a call and an update. */
  async refresh(machine: Machine, places: readonly Place[]): Promise<void> {
    const ages = places.map((place) => performance.now() - (this.known.get(placeKey(place))?.at ?? -Infinity));
    const isAnyOld = ages.some((age) => age > FRESH_MS && age < Infinity);
    const due = places.filter((_, at) => isAnyOld || ages[at] === Infinity);
    if (due.length > 0) await this.read(machine, due);
  }

  async read(machine: Machine, places: readonly Place[]): Promise<void> {
    const folders = [...new Set(places.map(({ folder }) => folder))];
    const found = await machine.agents.checkouts({ folders });
    let differs = false;
    for (const [at, folder] of folders.entries()) {
      const place = { machine: machine.id, folder };
      // An agent whose worktree has been removed stays in its project.
      const { repository = this.of(place)?.repository, branch } = found[at] ?? {};
      const checkout = {
        ...(repository && { repository: oneLine(repository) }),
        ...(branch && { branch: oneLine(branch) }),
      };
      differs ||= !isDeepStrictEqual(checkout, this.of(place) ?? {});
      this.known.set(placeKey(place), { checkout, at: performance.now() });
    }
    if (differs) this.changed();
  }
}

function placeKey({ machine, folder }: Place): string {
  return `${machine} ${folder}`;
}
