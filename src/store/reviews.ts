import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { Comment, Outcome } from "../comments/comment.ts";
import { CommentSchema, OutcomeSchema, RoundId, VerdictSchema } from "../comments/schemas.ts";
import type { Recipient } from "../protocol/message.ts";
import { MAILBOXES } from "../protocol/paths.ts";
import { fromJson } from "./json.ts";
import { Sender } from "./pending.ts";

/** Only this many recent scopes keep their opener and outcome. One that has comments or a round is never dropped. */
const KEPT_SCOPES = 200;

/** The caller that last opened a card, and so gets the card's comments. */
const Opener = v.object({
  ...Sender.entries,
  cwd: v.string(),
  caller: v.optional(v.string()),
  /** What the card was opened to show. */
  arg: v.optional(v.string()),
  /** The iid of the card, if it was opened for a review. */
  reviewCard: v.optional(v.string()),
  /** The agent that opened the card, or else the one that ran in the opener's pane, with its process at the time. */
  recipient: v.optional(
    v.object({
      id: v.string(),
      to: v.custom<Recipient>((to) => v.is(v.object({}), to)),
      /** The opener named this agent's pane, but nothing shows that it was this agent. */
      unsure: v.optional(v.boolean()),
    }),
  ),
});
export type Opener = v.InferOutput<typeof Opener>;

/** A round that its agent does not have yet, or that has failed and is yet to be removed from its machine. */
const Sending = v.object({
  round: RoundId,
  scope: v.string(),
  comments: v.array(CommentSchema),
  note: v.string(),
  outcome: OutcomeSchema,
  /** For the verdict on a review: its request, the agent that made it, and a message that repeats the verdict. */
  asked: v.optional(
    v.object({
      mailbox: v.picklist(MAILBOXES),
      id: v.string(),
      by: Opener,
      message: v.optional(v.string()),
    }),
  ),
});
export type Sending = v.InferOutput<typeof Sending>;

/** The last round, as the formats up to 11 stored it. */
const StoredRound = v.object({
  time: v.number(),
  verdict: v.optional(VerdictSchema),
  note: v.string(),
  comments: v.array(CommentSchema),
  delivery: v.object({ how: v.string(), to: v.optional(v.string()) }),
});

/** Each scope's comments until an agent has them, who gets them, and what became of the last that were sent. */
export class ReviewRecords {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  /** Returns the scope's comments, oldest first. */
  comments(scope: string): Comment[] {
    return this.database
      .query<{ contents: string }, [string]>("SELECT contents FROM comments WHERE scope = ? ORDER BY rowid")
      .all(scope)
      .flatMap(({ contents }) => fromJson(CommentSchema, contents) ?? []);
  }

  /** Measures the scope's comments, leaving out the one whose id is `but`. */
  size(scope: string, but: string): { count: number; bytes: number } {
    const sql =
      "SELECT count(*) AS count, total(length(CAST(contents AS BLOB))) AS bytes FROM comments WHERE scope = ? AND id != ?";
    return this.database.query(sql).get(scope, but) as { count: number; bytes: number };
  }

  hasComments(scope: string): boolean {
    return this.database.query("SELECT 1 FROM comments WHERE scope = ?").get(scope) !== null;
  }

  /** Returns the scopes that have comments and that extend `scope`, as a branch's or a card's own does. */
  scopesBelow(scope: string): string[] {
    return this.database
      .query<{ scope: string }, [string]>("SELECT DISTINCT scope FROM comments WHERE scope > ?1 AND scope < ?1 || '~'")
      .all(`${scope.slice(0, -1)},`)
      .map(({ scope }) => scope);
  }

  moveComments(from: string, to: string): void {
    this.database.run("UPDATE OR IGNORE comments SET scope = ? WHERE scope = ?", [to, from]);
    this.changes.announce();
  }

  put(scope: string, comment: Comment): void {
    this.database.run(
      "INSERT INTO comments (scope, id, contents) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET contents = excluded.contents",
      [scope, comment.id, JSON.stringify(v.parse(CommentSchema, comment))],
    );
    this.changes.announce();
  }

  remove(scope: string, id: string): void {
    this.database.run("DELETE FROM comments WHERE scope = ? AND id = ?", [scope, id]);
    this.changes.announce();
  }

  has(scope: string): boolean {
    return this.lastUsed(scope) > 0;
  }

  /** Returns when the scope's opener or outcome last changed, in milliseconds since 1970, or 0 if neither is stored. */
  lastUsed(scope: string): number {
    return (
      this.database.query<{ time: number }, [string]>("SELECT time FROM reviews WHERE scope = ?").get(scope)?.time ?? 0
    );
  }

  opener(scope: string): Opener | undefined {
    return fromJson(Opener, this.column("opener", scope));
  }

  outcome(scope: string): Outcome | undefined {
    return fromJson(OutcomeSchema, this.column("outcome", scope));
  }

  sendings(): Sending[] {
    const rows = this.database.query<{ contents: string }, []>("SELECT contents FROM sendings ORDER BY round").all();
    return rows.flatMap(({ contents }) => fromJson(Sending, contents) ?? []);
  }

  storedRound(scope: string): (v.InferOutput<typeof StoredRound> & { snapshot?: string }) | undefined {
    const round = fromJson(StoredRound, this.column("round", scope));
    return round && { ...round, snapshot: this.column("snapshot", scope) };
  }

  /** Forgets a round that has moved to its machine, and keeps those of its comments that no agent got. */
  dropStoredRound(scope: string, unsent: { scope: string; comments: readonly Comment[] }): void {
    this.database.transaction(() => {
      this.database.run("UPDATE reviews SET round = NULL, snapshot = NULL WHERE scope = ?", [scope]);
      for (const comment of unsent.comments) this.put(unsent.scope, comment);
    })();
  }

  setOpener(scope: string, opener: Opener): void {
    const json = JSON.stringify(opener);
    if (this.column("opener", scope) !== json) this.set("opener", scope, json);
  }

  setOutcome(scope: string, outcome: Outcome): void {
    if (outcome.time >= (this.outcome(scope)?.time ?? 0)) this.set("outcome", scope, JSON.stringify(outcome));
    this.changes.announce();
  }

  /** Stores how far a round has come. Once it is sent, its comments are deleted, except any edited meanwhile. */
  putSending(sending: Sending, isOver: boolean): void {
    const { round, scope, comments, outcome } = sending;
    this.database.transaction(() => {
      if (isOver) this.database.run("DELETE FROM sendings WHERE round = ?", [round]);
      else this.database.run("INSERT OR REPLACE INTO sendings VALUES (?, ?)", [round, JSON.stringify(sending)]);
      const sent = new Set(outcome.state === "sent" ? comments.map((comment) => JSON.stringify(comment)) : []);
      for (const comment of sent.size > 0 ? this.comments(scope) : []) {
        if (sent.has(JSON.stringify(comment)))
          this.database.run("DELETE FROM comments WHERE scope = ? AND id = ?", [scope, comment.id]);
      }
      this.setOutcome(scope, outcome);
    })();
  }

  private column(name: Column, scope: string): string | undefined {
    const sql = `SELECT ${name} AS value FROM reviews WHERE scope = ?`;
    return this.database.query<{ value: string | null }, [string]>(sql).get(scope)?.value ?? undefined;
  }

  private set(name: Column, scope: string, value: string | null): void {
    this.database.run(
      `INSERT INTO reviews (scope, time, ${name}) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET time = ?2, ${name} = ?3`,
      [scope, Date.now(), value],
    );
    this.database.run(
      `DELETE FROM reviews WHERE scope NOT IN (SELECT scope FROM comments) AND round IS NULL
        AND time < (SELECT time FROM reviews ORDER BY time DESC LIMIT 1 OFFSET ?)`,
      [KEPT_SCOPES],
    );
  }
}

type Column = "opener" | "outcome" | "round" | "snapshot";
