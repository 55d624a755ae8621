import { Changes } from "../async/changes.ts";
import { newIid } from "./label.ts";

const REMEMBERED_CARDS = 500;

/** A request to open a card. If the card is open already, a page reloads, and an explorer reveals `part`. */
export interface Opening {
  id: string;
  part?: string;
}

/** The latest opening of each card, by its iid. */
export class Openings {
  readonly changes = new Changes();
  private readonly latest = new Map<string, Opening>();

  of(iid: string): Opening | undefined {
    return this.latest.get(iid);
  }

  add(iid: string, part?: string): void {
    this.latest.delete(iid);
    this.latest.set(iid, { id: newIid(), part });
    if (this.latest.size > REMEMBERED_CARDS) this.latest.delete(this.latest.keys().next().value ?? "");
    this.changes.announce();
  }
}
