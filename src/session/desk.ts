import type { Machine } from "../machine/machine.ts";
import { OvviError } from "../protocol/errors.ts";
import { DESK } from "../protocol/pane.ts";
import type { Pane, Session, Space } from "./session.ts";

const ASKER: Pane = { id: DESK, tab: DESK, space: DESK };

/** The session of every caller outside herdr: a tmux pane, a bare SSH shell, an editor, cron. */
export class Desk implements Session {
  readonly name = DESK;
  readonly spaces: readonly Space[] = [];

  constructor(readonly machine: Machine) {}

  knownPane(id: string): Pane | undefined {
    return id === DESK ? ASKER : undefined;
  }

  async readPane(id: string): Promise<Pane | undefined> {
    return this.knownPane(id);
  }

  async resize(): Promise<void> {
    throw new OvviError("failed", "the desk has no panes to balance; name a herdr pane, such as default/w1:p1");
  }

  terminal(): never {
    throw new OvviError("failed", "the desk has no terminals");
  }

  async toast(): Promise<boolean> {
    return false;
  }

  async focus(): Promise<void> {}
}
