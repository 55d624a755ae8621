import type { Database } from "bun:sqlite";
import * as v from "valibot";
import { Changes } from "../async/changes.ts";
import { fromJson } from "./json.ts";

const PREVIEW_LENGTH = 200;

const short = v.pipe(v.string(), v.maxLength(8192));

/** The details that are stored beside a draft's text. */
export const DraftHeading = v.object({
  key: short,
  /** Tells the person what the text was for, when the draft is offered back. */
  title: short,
  /** `machine` and `path` name the file that the draft edits, if it edits one. */
  machine: v.optional(short),
  path: v.optional(short),
  /** Any state that the draft's text box needs in order to restore it. */
  meta: v.optional(short),
});
export type DraftHeading = v.InferOutput<typeof DraftHeading>;

export interface DraftSummary extends DraftHeading {
  /** The time of the last change, in milliseconds since 1970. */
  time: number;
  preview: string;
}

/** Text that the person has typed and not yet sent or saved. Only the person removes a draft. */
export class Drafts {
  readonly changes = new Changes();

  constructor(private readonly database: Database) {}

  latest(count: number): DraftSummary[] {
    const rows = this.database
      .query<{ heading: string; time: number; preview: string }, [number]>(
        "SELECT heading, time, preview FROM drafts ORDER BY time DESC LIMIT ?",
      )
      .all(count);
    return rows.flatMap(({ heading, ...rest }) => {
      const parsed = fromJson(DraftHeading, heading);
      return parsed ? { ...parsed, ...rest } : [];
    });
  }

  read(key: string): { text: string; meta?: string } | undefined {
    const row = this.database
      .query<{ heading: string; text: string }, [string]>("SELECT heading, text FROM drafts WHERE key = ?")
      .get(key);
    return row ? { text: row.text, meta: fromJson(DraftHeading, row.heading)?.meta } : undefined;
  }

  keep(heading: DraftHeading, text: string): void {
    this.database.run("INSERT OR REPLACE INTO drafts (key, heading, time, preview, text) VALUES (?, ?, ?, ?, ?)", [
      heading.key,
      JSON.stringify(heading),
      Date.now(),
      text.slice(0, PREVIEW_LENGTH).toWellFormed(),
      text,
    ]);
    this.changes.announce();
  }

  keysFrom(start: string): string[] {
    const sql = "SELECT key FROM drafts WHERE key >= ?1 AND key < ?1 || x'ff'";
    return this.database
      .query<{ key: string }, [string]>(sql)
      .all(start)
      .map(({ key }) => key);
  }

  drop(key: string): void {
    if (this.database.run("DELETE FROM drafts WHERE key = ?", [key]).changes > 0) this.changes.announce();
  }
}
