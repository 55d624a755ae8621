interface Step {
  change: string;
  /**
   * Temporary views and triggers that make the format before look like this one, as far as the local verbs use it.
   * They never migrate a store, because an older listener may be running on it.
   */
  disguise?: string;
}

const FORMAT_1 = `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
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
   );`;

/** A row of `questions` as a pending item. */
const QUESTION_AS_ITEM = `json_set(
  json_remove(contents, '$.question', '$.choices', '$.text', '$.reply'),
  '$.kind', 'question',
  '$.payload', json_object(
    'question', contents -> '$.question', 'choices', contents -> '$.choices', 'text', contents -> '$.text'
  ),
  '$.request', json_set(contents -> '$.reply', '$.id', id, '$.command', 'ask')
)`;

/** Step N brings the store from format N - 1 to format N. A released step never changes. */
export const STEPS: readonly Step[] = [
  { change: FORMAT_1 },
  {
    change: `ALTER TABLE questions RENAME TO pending;
      UPDATE pending SET contents = ${QUESTION_AS_ITEM} WHERE json_valid(contents);`,
    disguise: `CREATE TEMP VIEW pending AS
        SELECT rowid, id, machine, ${QUESTION_AS_ITEM} AS contents FROM questions WHERE json_valid(contents);
      CREATE TEMP TRIGGER answer_question INSTEAD OF UPDATE ON pending BEGIN
        UPDATE questions SET contents = json_set(contents, '$.outcome', NEW.contents -> '$.outcome') WHERE id = OLD.id;
      END;
      CREATE TEMP TRIGGER remove_question INSTEAD OF DELETE ON pending BEGIN
        DELETE FROM questions WHERE id = OLD.id;
      END;`,
  },
  {
    change: `ALTER TABLE inbox ADD COLUMN confined INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE inbox ADD COLUMN request TEXT;
      CREATE TABLE held_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, contents TEXT NOT NULL);`,
  },
  {
    change: `ALTER TABLE inbox ADD COLUMN source TEXT;
      CREATE TABLE drafts (
        key TEXT PRIMARY KEY, heading TEXT NOT NULL, time INTEGER NOT NULL, preview TEXT NOT NULL, text TEXT NOT NULL
      );`,
    disguise: "CREATE TEMP VIEW inbox AS SELECT *, NULL AS source FROM main.inbox",
  },
  { change: "CREATE TABLE agents (key TEXT PRIMARY KEY, contents TEXT NOT NULL)" },
  {
    change: `CREATE TABLE comments (scope TEXT NOT NULL, id TEXT NOT NULL, contents TEXT NOT NULL, PRIMARY KEY (scope, id));
      CREATE TABLE reviews (scope TEXT PRIMARY KEY, time INTEGER NOT NULL, opener TEXT, round TEXT, snapshot TEXT);
      CREATE INDEX reviews_by_time ON reviews (time);`,
  },
  {
    change: `CREATE TABLE ports (
        machine TEXT NOT NULL, port INTEGER NOT NULL, wanted INTEGER NOT NULL, PRIMARY KEY (machine, port)
      );`,
    disguise: "CREATE TEMP TABLE ports (machine, port, wanted)",
  },
  {
    change: `ALTER TABLE credentials RENAME TO devices;
      ALTER TABLE devices ADD COLUMN name TEXT NOT NULL DEFAULT '';
      ALTER TABLE devices ADD COLUMN scope TEXT NOT NULL DEFAULT 'full';
      ALTER TABLE devices ADD COLUMN paired TEXT;
      ALTER TABLE devices ADD COLUMN last_used TEXT;
      UPDATE devices SET name = 'Browser ' || id;`,
    disguise: `CREATE TEMP VIEW devices AS
        SELECT id, hash, 'Browser ' || id AS name, 'full' AS scope, NULL AS paired, NULL AS last_used FROM credentials;
      CREATE TEMP TRIGGER remove_device INSTEAD OF DELETE ON devices BEGIN
        DELETE FROM credentials WHERE id = OLD.id;
      END;
      CREATE TEMP TRIGGER rename_device INSTEAD OF UPDATE ON devices BEGIN
        SELECT RAISE(ABORT, 'the store is from an older ovvi and keeps no names yet; start the listener first');
      END;`,
  },
  {
    change: `CREATE TABLE pairings (issuer INTEGER NOT NULL, device INTEGER NOT NULL, PRIMARY KEY (issuer, device));
      CREATE TABLE revoked (hash TEXT NOT NULL);`,
    disguise: "CREATE TEMP TABLE pairings (issuer, device); CREATE TEMP TABLE revoked (hash)",
  },
];
