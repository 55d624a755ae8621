import type { Services } from "../commands/context.ts";
import type { Config } from "../config/schema.ts";
import type { Forwards } from "../forward/forwards.ts";
import type { Fleet } from "../listener/remote-machines.ts";
import type { Machine } from "../machine/machine.ts";
import type { Happening } from "../store/journal.ts";
import type { Store } from "../store/store.ts";
import type { Grants } from "./grants/grants.ts";
import type { Assets } from "./http/assets.ts";

/** What the window needs from the rest of the listener. */
export interface WindowParts
  extends Pick<Services, "atlas" | "view" | "catalogue" | "dealer" | "chats" | "plugins" | "installer"> {
  local: Machine;
  fleet: Fleet;
  store: Store;
  config(): Config;
  record(happening: Happening): void;
}

/** And what there is only while the port is open. */
export interface ServedParts extends WindowParts {
  assets: Assets;
  grants: Grants;
  forwards: Forwards;
}
