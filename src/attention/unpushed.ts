import { Changes } from "../async/changes.ts";
import type { UnpushedNotification } from "../protocol/presence.ts";
import { shorten } from "../protocol/text.ts";
import { type Notification, notificationText } from "./notification.ts";

const KEPT_MS = 120_000;
const [MAX_KEPT, MAX_BODY] = [20, 300];

/** The latest notifications that this listener would have pushed if it had a push address. Another may have one. */
export class Unpushed {
  readonly changes = new Changes();
  private kept: { machine: string; at: number; notification: UnpushedNotification }[] = [];

  add(whole: Notification): void {
    const { title, body, source } = notificationText(whole);
    const { machineId: machine, confined } = whole.sender;
    const notification = { key: crypto.randomUUID(), title, body: shorten(body, MAX_BODY), source, confined };
    const recent = [...this.recent(), { machine, at: Date.now(), notification }];
    const shares = Map.groupBy(recent, (one) => `${one.notification.confined} ${one.machine}`);
    this.kept = [...shares.values()].flatMap((share) => share.slice(-MAX_KEPT));
    this.changes.announce();
  }

  /** A machine is told only of the notifications that it sent. */
  from(machine: string): UnpushedNotification[] {
    return this.recent().flatMap((one) => (one.machine === machine ? one.notification : []));
  }

  private recent(): Unpushed["kept"] {
    return this.kept.filter(({ at }) => Date.now() - at < KEPT_MS);
  }
}
