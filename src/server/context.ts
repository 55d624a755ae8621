import type { Services } from "../commands/context.ts";
import type { Config } from "../config/schema.ts";
import type { Forwards } from "../forward/forwards.ts";
import type { WindowOrigin } from "../forward/window-origin.ts";
import type { RemoteMachines } from "../listener/remote-machines.ts";
import type { Machine } from "../machine/machine.ts";
import type { NewJournalEntry } from "../store/journal.ts";
import type { Store } from "../store/store.ts";
import type { DeviceGrants } from "./grants/grants.ts";
import type { UploadGrants } from "./grants/upload-grants.ts";
import type { Assets } from "./http/assets.ts";
import type { Pairing } from "./http/pairing.ts";

/** What the window needs from the rest of the listener. */
export interface ServerContext extends Services {
  local: Machine;
  remotes: RemoteMachines;
  store: Store;
  assets?: Assets;
  config(): Config;
  record(entry: NewJournalEntry): void;
}

/** The server's context, with the parts that exist only while the port is open. */
export interface OpenServerContext extends ServerContext {
  assets: Assets;
  pairing: Pairing;
  /** The origin that this page was loaded from. */
  origin: WindowOrigin;
  grants: DeviceGrants;
  uploadGrants: UploadGrants;
  forwards: Forwards;
}
