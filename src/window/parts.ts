import type { Chats } from "../agents/chats.ts";
import type { Catalogue } from "../cards/catalogue.ts";
import type { Dealer } from "../cards/dealer.ts";
import type { Config } from "../config/schema.ts";
import type { Fleet } from "../listener/fleet.ts";
import type { Machine } from "../machine/machine.ts";
import type { Installer } from "../plugins/installer.ts";
import type { Plugins } from "../plugins/plugins.ts";
import type { Atlas } from "../session/atlas.ts";
import type { Happening } from "../store/journal.ts";
import type { Store } from "../store/store.ts";
import type { View } from "../view/view.ts";
import type { Forwards } from "./forwards.ts";
import type { Grants } from "./grants.ts";

/** What the window needs from the rest of the listener. */
export interface WindowParts {
  local: Machine;
  fleet: Fleet;
  atlas: Atlas;
  view: View;
  catalogue: Catalogue;
  dealer: Dealer;
  chats: Chats;
  plugins: Plugins;
  installer: Installer;
  store: Store;
  config(): Config;
  record(happening: Happening): void;
}

/** And what there is only while the port is open. */
export interface ServedParts extends WindowParts {
  grants: Grants;
  forwards: Forwards;
}
