import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import type { Comment, Round } from "../comments/comment.ts";
import { MAX_COMMENT_LENGTH } from "../comments/limit.ts";
import type { Recipient } from "../protocol/message.ts";
import { fromJson } from "./json.ts";
import { Sender } from "./pending.ts";

/** Only this many recent scopes keep their opener and last round. A scope that has comments is never dropped. */
const KEPT_SCOPES = 200;

const words = v.pipe(v.string(), v.maxLength(MAX_COMMENT_LENGTH, "a comment has at most 20,000 characters"));
const lineNumber = v.pipe(v.number(), v.integer(), v.minValue(1));
const lines = v.array(v.string());

export const CommentSchema: v.GenericSchema<unknown, Comment> = v.object({
  id: v.pipe(v.string(), v.maxLength(100)),
  path: v.pipe(v.string(), v.maxLength(4096)),
  side: v.picklist(["new", "old"]),
  anchor: v.optional(
    v.object({
      line: lineNumber,
      endLine: lineNumber,
      lines,
      before: lines,
      after: lines,
      rival: v.number(),
      quote: v.optional(v.string()),
    }),
  ),
  text: words,
  suggestion: v.optional(words),
});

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
  recipient: v.optional(v.object({ id: v.string(), to: v.custom<Recipient>((to) => v.is(v.object({}), to)) })),
});
export type Opener = v.InferOutput<typeof Opener>;

const RoundSchema: v.GenericSchema<unknown, Round> = v.object({
  time: v.number(),
  verdict: v.optional(v.picklist(["approved", "changes"])),
  note: v.string(),
  comments: v.array(CommentSchema),
  text: v.string(),
  delivery: v.object({
    how: v.picklist(["answer", "channel", "typed", "unsure", "copy"]),
    to: v.optional(v.string()),
    message: v.optional(v.string()),
    why: v.optional(v.string()),
  }),
});

/** The comments that have not been sent, and the last round, of each scope. */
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

  /** Returns the scopes that `ownScopeOf` derives from `shared` and that have comments. */
  ownScopesWithComments(shared: string): string[] {
    const start = `${shared.slice(0, -1)},`;
    return this.database
      .query<{ scope: string }, [string]>("SELECT DISTINCT scope FROM comments WHERE scope > ?1 AND scope < ?1 || '~'")
      .all(start)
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

  /** Returns when the scope's opener or round last changed, in milliseconds since 1970, or 0 if neither is stored. */
  lastUsed(scope: string): number {
    return (
      this.database.query<{ time: number }, [string]>("SELECT time FROM reviews WHERE scope = ?").get(scope)?.time ?? 0
    );
  }

  opener(scope: string): Opener | undefined {
    return fromJson(Opener, this.column("opener", scope));
  }

  round(scope: string): Round | undefined {
    return fromJson(RoundSchema, this.column("round", scope));
  }

  /** Returns what the card's kind stored at the last round, in order to tell what has changed since. */
  snapshot(scope: string): string | undefined {
    return this.column("snapshot", scope);
  }

  setOpener(scope: string, opener: Opener): void {
    const json = JSON.stringify(opener);
    if (this.column("opener", scope) !== json) this.set("opener", scope, json);
  }

  /** Stores the round and deletes its comments from the unsent ones, except any edited since the round was made. */
  endRound(scope: string, round: Round, snapshot: string | undefined): void {
    this.database.transaction(() => {
      this.set("round", scope, JSON.stringify(round));
      this.set("snapshot", scope, snapshot ?? null);
      for (const comment of round.comments) {
        const sql = "DELETE FROM comments WHERE scope = ? AND id = ? AND contents = ?";
        this.database.run(sql, [scope, comment.id, JSON.stringify(comment)]);
      }
    })();
    this.changes.announce();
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
      `DELETE FROM reviews WHERE scope NOT IN (SELECT scope FROM comments)
        AND time < (SELECT time FROM reviews ORDER BY time DESC LIMIT 1 OFFSET ?)`,
      [KEPT_SCOPES],
    );
  }
}

type Column = "opener" | "round" | "snapshot";
