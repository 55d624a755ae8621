import type { Desktop } from "../desktop/desktop.ts";
import type { Contents } from "../machine/contract.ts";
import type { Asker } from "../session/asker.ts";
import type { Sessions } from "../session/sessions.ts";
import type { Notifier } from "../view/notifier.ts";
import type { Health } from "./checkup.ts";
import type { Command } from "./command.ts";

/** What is the same for every request to one listener. */
export interface Services {
  commands: readonly Command[];
  desktop: Desktop;
  notifier: Notifier;
  health(): Health;
}

export interface Context extends Services {
  asker: Asker;
  /** Those of the asker's machine, and no other's. */
  sessions: Sessions;
  input?: Contents;
}
