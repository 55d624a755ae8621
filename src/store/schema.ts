import type { Database } from "bun:sqlite";

/** Step N brings the store from format N - 1 to format N. A released step never changes. */
const STEPS: readonly string[] = [
  `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE journal (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, id TEXT, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, command TEXT NOT NULL, outcome TEXT NOT NULL, message TEXT,
     ms REAL NOT NULL
   );
   CREATE TABLE inbox (
     id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, machineId TEXT NOT NULL, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, agent TEXT, title TEXT NOT NULL, body TEXT NOT NULL,
     read INTEGER NOT NULL DEFAULT 0
   );
   CREATE TABLE desks (machine TEXT PRIMARY KEY, contents TEXT NOT NULL);
   CREATE TABLE approvals (machine TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (machine, origin));
   CREATE TABLE plugins (folder TEXT PRIMARY KEY, source TEXT NOT NULL);
   CREATE TABLE plugin_states (plugin TEXT NOT NULL, card TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (plugin, card));
   CREATE TABLE chats (
     machine TEXT NOT NULL, session TEXT NOT NULL, terminal TEXT NOT NULL, agent TEXT NOT NULL, pin TEXT,
     view TEXT NOT NULL, process INTEGER, since INTEGER NOT NULL, PRIMARY KEY (machine, terminal)
   );
   CREATE TABLE questions (id TEXT PRIMARY KEY, machine TEXT NOT NULL, contents TEXT NOT NULL);
   CREATE TABLE credentials (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE);
   CREATE TABLE machines (
     id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, target TEXT, via TEXT, binary TEXT
   );`,
];

export function migrate(database: Database): void {
  const format = (): number =>
    database.query<{ user_version: number }, []>("PRAGMA user_version").get()?.user_version ?? 0;
  if (format() > STEPS.length) {
    throw new Error(`it has format ${format()}, and this ovvi reads up to ${STEPS.length}; update ovvi`);
  }
  if (format() === STEPS.length) return;
  database
    .transaction(() => {
      for (const step of STEPS.slice(format())) database.run(step);
      database.run(`PRAGMA user_version = ${STEPS.length}`);
    })
    .immediate();
}
