import type { Database } from "bun:sqlite";
import { renameSync, rmSync } from "node:fs";
import { STEPS } from "./schema.ts";

/** Brings the store to the newest format, after copying it to `<its name>.format-<n>`. */
export function migrate(database: Database): void {
  const format = storeFormat(database);
  if (format === STEPS.length) return;
  if (format > 0) keepCopy(database, `${database.filename}.format-${format}`);
  database
    .transaction(() => {
      // A local verb may have made the store meanwhile.
      for (const step of STEPS.slice(storeFormat(database))) database.run(step);
      database.run(`PRAGMA user_version = ${STEPS.length}`);
    })
    .immediate();
}

/** An empty store has no format yet. */
export function hasOlderFormat(database: Database): boolean {
  const format = storeFormat(database);
  return format > 0 && format < STEPS.length;
}

function storeFormat(database: Database): number {
  const format = database.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0;
  if (format <= STEPS.length) return format;
  throw new Error(`it has format ${format}, and this ovvi reads up to ${STEPS.length}; update ovvi`);
}

function keepCopy(database: Database, path: string): void {
  const partial = `${path}.tmp`;
  rmSync(partial, { force: true });
  database.run("VACUUM INTO ?", [partial]);
  renameSync(partial, path);
}
