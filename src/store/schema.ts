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

/** This SQL expression turns a row of `questions` into a pending item. */
const QUESTION_AS_ITEM = `json_set(
  json_remove(contents, '$.question', '$.choices', '$.text', '$.reply'),
  '$.kind', 'question',
  '$.payload', json_object(
    'question', contents -> '$.question', 'choices', contents -> '$.choices', 'text', contents -> '$.text'
  ),
  '$.request', json_set(contents -> '$.reply', '$.id', id, '$.command', 'ask')
)`;

/** This SQL marks each pending item as announced, and as pushed if the list of pushes names its request. */
const ANNOUNCED_AS_CLAIMS = `WITH item AS (
  SELECT machine, contents ->> '$.request.mailbox' AS mailbox, contents ->> '$.request.id' AS id
  FROM pending WHERE json_valid(contents)
)
INSERT OR IGNORE INTO claims
SELECT machine, mailbox || ' ' || id, unixepoch() * 1000 FROM item
UNION SELECT machine, 'push ' || mailbox || ' ' || id, unixepoch() * 1000 FROM item
  WHERE instr((SELECT value FROM settings WHERE name = 'pushed'), id)`;

/** Step N brings the store from format N - 1 to format N. A released step never changes. */
export const STEPS: readonly string[] = [
  FORMAT_1,
  `ALTER TABLE questions RENAME TO pending;
      UPDATE pending SET contents = ${QUESTION_AS_ITEM} WHERE json_valid(contents);`,
  `ALTER TABLE inbox ADD COLUMN confined INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE inbox ADD COLUMN request TEXT;
      CREATE TABLE held_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, contents TEXT NOT NULL);`,
  `ALTER TABLE inbox ADD COLUMN source TEXT;
      CREATE TABLE drafts (
        key TEXT PRIMARY KEY, heading TEXT NOT NULL, time INTEGER NOT NULL, preview TEXT NOT NULL, text TEXT NOT NULL
      );`,
  "CREATE TABLE agents (key TEXT PRIMARY KEY, contents TEXT NOT NULL)",
  `CREATE TABLE comments (scope TEXT NOT NULL, id TEXT NOT NULL, contents TEXT NOT NULL, PRIMARY KEY (scope, id));
      CREATE TABLE reviews (scope TEXT PRIMARY KEY, time INTEGER NOT NULL, opener TEXT, round TEXT, snapshot TEXT);
      CREATE INDEX reviews_by_time ON reviews (time);`,
  `CREATE TABLE ports (
        machine TEXT NOT NULL, port INTEGER NOT NULL, wanted INTEGER NOT NULL, PRIMARY KEY (machine, port)
      );`,
  `ALTER TABLE credentials RENAME TO devices;
      ALTER TABLE devices ADD COLUMN name TEXT NOT NULL DEFAULT '';
      ALTER TABLE devices ADD COLUMN scope TEXT NOT NULL DEFAULT 'full';
      ALTER TABLE devices ADD COLUMN paired TEXT;
      ALTER TABLE devices ADD COLUMN last_used TEXT;
      UPDATE devices SET name = 'Browser ' || id;`,
  `CREATE TABLE pairings (issuer INTEGER NOT NULL, device INTEGER NOT NULL, PRIMARY KEY (issuer, device));
      CREATE TABLE revoked (hash TEXT NOT NULL);`,
  `ALTER TABLE inbox ADD COLUMN agentId TEXT;
      CREATE TABLE claims (machine TEXT NOT NULL, key TEXT NOT NULL, time INTEGER NOT NULL, PRIMARY KEY (machine, key));
      CREATE INDEX claims_by_time ON claims (time);
      ${ANNOUNCED_AS_CLAIMS};
      DELETE FROM settings WHERE name = 'pushed';`,
  "CREATE TABLE messages (id TEXT PRIMARY KEY, contents TEXT NOT NULL)",
  `CREATE TABLE card_scopes (card TEXT PRIMARY KEY, scope TEXT NOT NULL);
      CREATE TABLE sendings (round TEXT PRIMARY KEY, contents TEXT NOT NULL);
      ALTER TABLE reviews ADD COLUMN outcome TEXT;`,
];
