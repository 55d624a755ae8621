PRAGMA journal_mode = wal;
PRAGMA user_version = 1;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('listener', 'd7da33b5');
INSERT INTO settings VALUES ('window.port', '@PORT@');
CREATE TABLE journal (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, id TEXT, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, command TEXT NOT NULL, outcome TEXT NOT NULL, message TEXT,
     ms REAL NOT NULL
   );
INSERT INTO journal VALUES (1, '@DATE -2717@', '3da32fea-9c99-4e56-9abf-0aa83963ffde', 'This machine', 'default', 'w1:p1', 'notify', 'ok', NULL, 8.3);
INSERT INTO journal VALUES (2, '@DATE -2681@', '54e8f2a1-047b-40bf-9bca-115b6207c610', 'box', 'desk', 'desk', 'notify', 'ok', NULL, 10.9);
INSERT INTO journal VALUES (3, '@DATE -2646@', 'd76a3112-9444-4301-b348-639f9ec21670', 'This machine', 'desk', 'desk', 'open', 'bad_argument', '@HOME@/absent.md does not exist on This machine', 5.3);
INSERT INTO journal VALUES (4, '@DATE -2578@', '2c920565-1d92-4261-8118-21d331b7e3ce', 'This machine', 'desk', 'desk', 'plugins new', 'ok', NULL, 43.9);
INSERT INTO journal VALUES (5, '@DATE -2538@', 'd63f6b4a-ec2c-4278-bfc1-b1cf50a61a24', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 11.5);
INSERT INTO journal VALUES (6, '@DATE -2502@', '38a7e05c-0f72-4d65-8da8-c75eaabaec39', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 10.3);
INSERT INTO journal VALUES (7, '@DATE -2459@', '09f10972-70ec-4784-9874-955af38752f9', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 17.1);
INSERT INTO journal VALUES (8, '@DATE -2246@', '513f71b3-3f18-4df1-8f9b-683ccb3022ad', 'This machine', 'default', 'w1:p1', 'agent', 'ok', NULL, 166.4);
INSERT INTO journal VALUES (9, '@DATE -2030@', '5cd6817e-03cd-44a7-8bd7-0d166a5215d9', 'This machine', 'default', 'w1:p1', 'view', 'ok', NULL, 5.3);
INSERT INTO journal VALUES (10, '@DATE -1891@', '875b61be-f8d7-4f8b-a022-626c2c555b04', 'This machine', 'desk', 'desk', 'ask', 'ok', NULL, 98.2);
INSERT INTO journal VALUES (11, '@DATE -1853@', 'd7c54d1d-3d38-4ab2-bead-8e92cbf53a9c', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 0.6);
INSERT INTO journal VALUES (12, '@DATE -1842@', '60b69ff4-7f9c-4787-9ffe-21b50087dbfc', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 2.9);
INSERT INTO journal VALUES (13, '@DATE -1826@', 'c8ee919a-ca82-4b78-a9a4-0e5c49d2a03d', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 0.6);
INSERT INTO journal VALUES (14, '@DATE -1730@', '684b1ab6-7ef9-4d96-8f6b-f8951a13faea', 'This machine', 'desk', 'desk', 'plugins', 'ok', NULL, 7.9);
CREATE TABLE inbox (
     id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, machineId TEXT NOT NULL, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, agent TEXT, title TEXT NOT NULL, body TEXT NOT NULL,
     read INTEGER NOT NULL DEFAULT 0
   );
INSERT INTO inbox VALUES (1, '@DATE -2724@', 'local', 'This machine', 'default', 'w1:p1', 'claude', 'Tests pass', 'All 12 of them.
It''s ✓', 1);
INSERT INTO inbox VALUES (2, '@DATE -2690@', 'ab8e5e28-f17c-4bd9-a598-c354e3188b86', 'box', 'desk', 'desk', NULL, 'Deployed', '', 0);
CREATE TABLE desks (machine TEXT PRIMARY KEY, contents TEXT NOT NULL);
INSERT INTO desks VALUES ('local', '{"last":3,"tabs":[{"id":"desk:t1","owner":"[\"local\",\"desk\",[\"@HOME@/project\",null]]","folder":"@HOME@/project","layout":{"type":"split","direction":"right","ratio":0.5,"first":{"type":"pane","pane_id":"desk:1"},"second":{"type":"pane","pane_id":"desk:2"}}},{"id":"desk:t3","folder":"@HOME@/project","layout":{"type":"pane","pane_id":"desk:3"}}],"labels":{"desk:1":"ovvi:explorer#150tfd @HOME@/project/plan.md","desk:2":"ovvi:browser#83eq0q https://docs.invalid/guide","desk:3":"ovvi:notes#8ixwzb @HOME@/project/"}}');
CREATE TABLE approvals (machine TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (machine, origin));
INSERT INTO approvals VALUES ('local', 'https://docs.invalid');
CREATE TABLE plugins (folder TEXT PRIMARY KEY, source TEXT NOT NULL);
INSERT INTO plugins VALUES ('@HOME@/.config/ovvi/plugins/notes', '@HOME@/.config/ovvi/plugins/notes');
CREATE TABLE plugin_states (plugin TEXT NOT NULL, card TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (plugin, card));
INSERT INTO plugin_states VALUES ('notes', '8ixwzb', '{"draft":"It''s kept"}');
CREATE TABLE chats (
     machine TEXT NOT NULL, session TEXT NOT NULL, terminal TEXT NOT NULL, agent TEXT NOT NULL, pin TEXT,
     view TEXT NOT NULL, process INTEGER, since INTEGER NOT NULL, PRIMARY KEY (machine, terminal)
   );
INSERT INTO chats VALUES ('local', 'default', '@TERMINAL@', 'claude', 'a0f3253e-5dd3-4db5-8516-f41c74765456', 'tui', @PROCESS@, @TIME -2382@);
CREATE TABLE questions (id TEXT PRIMARY KEY, machine TEXT NOT NULL, contents TEXT NOT NULL);
INSERT INTO questions VALUES ('ac5c541e-8b96-45a5-9b44-2fcb0469359b', 'local', '{"id":"ac5c541e-8b96-45a5-9b44-2fcb0469359b","time":"@DATE -2009@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"source":"This machine · ovvi-zFlh25","question":"Which database?","choices":["SQLite","Postgres"],"text":false,"deadline":@TIME 86397983@.4678,"reply":{"mailbox":"rpc","json":true}}');
INSERT INTO questions VALUES ('2b159de4-5535-4ca5-8dca-e428d665c958', 'local', '{"id":"2b159de4-5535-4ca5-8dca-e428d665c958","time":"@DATE -1968@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"source":"This machine · ovvi-zFlh25","question":"Its name?","choices":[],"text":true,"deadline":@TIME 86398027@.4678,"reply":{"mailbox":"rpc","json":true},"outcome":{"answer":"Otter"}}');
INSERT INTO questions VALUES ('d556ee26-46bc-426f-a3ba-94e052a44eef', 'local', '{"id":"d556ee26-46bc-426f-a3ba-94e052a44eef","time":"@DATE -1948@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"source":"This machine · ovvi-zFlh25","question":"Delete it?","choices":["yes","no"],"text":false,"deadline":@TIME 86398047@.4678,"reply":{"mailbox":"rpc","json":true},"outcome":"declined"}');
CREATE TABLE credentials (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE);
INSERT INTO credentials VALUES (1, '70011153ccc02a559fef23960217e1742271e0be742bc5fe823c3c8ac1727218');
CREATE TABLE machines (
     id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, target TEXT, via TEXT, binary TEXT
   );
INSERT INTO machines VALUES ('ab8e5e28-f17c-4bd9-a598-c354e3188b86', 'box', NULL, 'env -i HOME=@BOX@ PATH=/usr/bin:/bin SHELL=/bin/sh', NULL);
