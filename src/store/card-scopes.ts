import type { Database } from "bun:sqlite";
import type { Writer } from "./writer.ts";

const MAX_KEPT = 2000;

type Card = Record<"kind" | "iid" | "arg", string>;

/**
 * The scope of each card whose label does not tell it: a git card, which needs its branch, and a file that the person
 * reached by a link from the file that they review.
 */
export class CardScopes {
  private readonly scopes: Map<string, string>;

  constructor(
    private readonly database: Database,
    private readonly writer: Writer,
  ) {
    const rows = database.query<{ card: string; scope: string }, []>("SELECT * FROM card_scopes ORDER BY rowid").all();
    this.scopes = new Map(rows.map(({ card, scope }) => [card, scope]));
  }

  get(machine: string, card: Card): string | undefined {
    return this.scopes.get(keyOf(machine, card));
  }

  /** Returns whether that has changed the card's scope. */
  set(machine: string, card: Card, scope: string | undefined): boolean {
    const key = keyOf(machine, card);
    if (this.scopes.get(key) === scope) return false;
    this.store(key, scope);
    if (this.scopes.size > MAX_KEPT) this.store(this.scopes.keys().next().value ?? "", undefined);
    return true;
  }

  private store(key: string, scope: string | undefined): void {
    this.scopes.delete(key);
    if (scope !== undefined) this.scopes.set(key, scope);
    void this.writer.write(`the scope of ${key}`, () => {
      if (scope === undefined) this.database.run("DELETE FROM card_scopes WHERE card = ?", [key]);
      else this.database.run("INSERT OR REPLACE INTO card_scopes (card, scope) VALUES (?, ?)", [key, scope]);
    });
  }
}

function keyOf(machine: string, { kind, iid, arg }: Card): string {
  return JSON.stringify([machine, kind, iid, arg]);
}
