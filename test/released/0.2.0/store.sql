PRAGMA journal_mode = wal;
PRAGMA user_version = 8;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO settings VALUES ('listener', 'b610387b');
INSERT INTO settings VALUES ('window.port', '@PORT@');
CREATE TABLE journal (
     seq INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, id TEXT, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, command TEXT NOT NULL, outcome TEXT NOT NULL, message TEXT,
     ms REAL NOT NULL
   );
INSERT INTO journal VALUES (1, '@DATE -2257@', 'a7fb0692-7f30-444d-9f67-27d8743b535e', 'This machine', 'default', 'w1:p1', 'notify', 'ok', NULL, 5.1);
INSERT INTO journal VALUES (2, '@DATE -2243@', '0f5e823f-b283-4e52-a455-3911e6f7ea2c', 'box', 'desk', 'desk', 'notify', 'ok', NULL, 2.5);
INSERT INTO journal VALUES (3, '@DATE -2229@', 'f51282eb-a007-44a7-bf62-e6bee0df44b2', 'This machine', 'desk', 'desk', 'open', 'bad_argument', '@HOME@/absent.md does not exist on This machine', 1.3);
INSERT INTO journal VALUES (4, '@DATE -2196@', '68e88e16-376c-44d6-9055-7e8d28cabacf', 'This machine', 'desk', 'desk', 'plugins new', 'ok', NULL, 20.8);
INSERT INTO journal VALUES (5, '@DATE -2180@', '8c997f5a-1b44-4641-a5bf-5e7bf912b78b', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 6.0);
INSERT INTO journal VALUES (6, '@DATE -2163@', '5c1fdb6c-4d7d-4cd1-a0cf-7eb9f92d01a0', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 4.4);
INSERT INTO journal VALUES (7, '@DATE -2145@', 'dbf54537-e6d4-45e2-8827-b5ad6966c2c6', 'This machine', 'desk', 'desk', 'open', 'ok', NULL, 7.6);
INSERT INTO journal VALUES (8, '@DATE -2066@', '48126782-cb61-4a7e-878c-ac341ec344a6', 'This machine', 'default', 'w1:p1', 'agent', 'ok', NULL, 65.4);
INSERT INTO journal VALUES (9, '@DATE -1999@', '3743d708-0b48-4b38-ae64-32b6c54488c3', 'This machine', 'default', 'w1:p1', 'view', 'ok', NULL, 2.7);
INSERT INTO journal VALUES (10, '@DATE -1898@', 'ae5af311-a0e4-4e4a-a89f-cde4699cef8c', 'This machine', 'desk', 'desk', 'ask', 'ok', NULL, 79.0);
INSERT INTO journal VALUES (11, '@DATE -1884@', '6896b878-93f5-469e-9b74-a6deb7307161', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 0.6);
INSERT INTO journal VALUES (12, '@DATE -1875@', '417b3e0e-93ba-4627-8a08-3eab77945bdc', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 4.3);
INSERT INTO journal VALUES (13, '@DATE -1873@', '37d4faa5-5aa4-42c0-945b-3b3a2c06257d', 'This machine', 'desk', 'desk', 'card', 'ok', NULL, 5.1);
INSERT INTO journal VALUES (14, '@DATE -1738@', '76498c00-b4d9-4a72-b1ce-2a1e2ccfc27b', 'This machine', 'desk', 'desk', 'review', 'ok', NULL, 21.4);
INSERT INTO journal VALUES (15, '@DATE -1682@', 'ae1fbd5b-8ab6-4f60-aa1e-81d221a7cfc3', 'This machine', 'desk', 'desk', 'review', 'ok', NULL, 25.5);
INSERT INTO journal VALUES (16, '@DATE -1594@', 'be9581bb-a03d-4cdc-b83b-f8c6c6fcfa6b', 'This machine', 'desk', 'desk', 'plugins', 'ok', NULL, 0.9);
CREATE TABLE inbox (
     id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, machineId TEXT NOT NULL, machine TEXT NOT NULL,
     session TEXT NOT NULL, pane TEXT NOT NULL, agent TEXT, title TEXT NOT NULL, body TEXT NOT NULL,
     read INTEGER NOT NULL DEFAULT 0
   , confined INTEGER NOT NULL DEFAULT 0, request TEXT, source TEXT);
INSERT INTO inbox VALUES (1, '@DATE -2270@', 'local', 'This machine', 'default', 'w1:p1', 'claude', 'Tests pass', 'All 12 of them.
It''s ✓', 1, 0, NULL, 'claude on This machine · w1:p1 in @HOME@');
INSERT INTO inbox VALUES (2, '@DATE -2254@', '70cd15af-a3df-419d-98eb-1204e9cc0eda', 'box', 'desk', 'desk', NULL, 'Deployed', '', 0, 0, NULL, 'box · @BOX@');
INSERT INTO inbox VALUES (3, '@DATE -1807@', 'local', 'This machine', 'desk', 'desk', 'claude', 'Claude finished in project', 'All done.', 0, 0, 'b6c3f85f-aa0d-4746-b276-f3e6fd2cb823', 'claude on This machine · @HOME@/project');
CREATE TABLE desks (machine TEXT PRIMARY KEY, contents TEXT NOT NULL);
INSERT INTO desks VALUES ('local', '{"last":4,"tabs":[{"id":"desk:t1","owner":"[\"local\",\"desk\",[\"@HOME@/project\",null]]","folder":"@HOME@/project","layout":{"type":"split","direction":"right","ratio":0.5,"first":{"type":"pane","pane_id":"desk:1"},"second":{"type":"split","direction":"down","ratio":0.5,"first":{"type":"pane","pane_id":"desk:2"},"second":{"type":"pane","pane_id":"desk:4"}}}},{"id":"desk:t3","folder":"@HOME@/project","layout":{"type":"pane","pane_id":"desk:3"}}],"labels":{"desk:1":"ovvi:explorer#aysoxa @HOME@/project/plan.md","desk:2":"ovvi:browser#r3zmef https://docs.invalid/guide","desk:3":"ovvi:notes#bzcj8z @HOME@/project/","desk:4":"ovvi:git#chkwlt @HOME@/project/shop/ uncommitted"}}');
CREATE TABLE approvals (machine TEXT NOT NULL, origin TEXT NOT NULL, PRIMARY KEY (machine, origin));
INSERT INTO approvals VALUES ('local', 'https://docs.invalid');
CREATE TABLE plugins (folder TEXT PRIMARY KEY, source TEXT NOT NULL);
INSERT INTO plugins VALUES ('@HOME@/.config/ovvi/plugins/notes', '@HOME@/.config/ovvi/plugins/notes');
CREATE TABLE plugin_states (plugin TEXT NOT NULL, card TEXT NOT NULL, value TEXT NOT NULL, UNIQUE (plugin, card));
INSERT INTO plugin_states VALUES ('notes', 'bzcj8z', '{"draft":"It''s kept"}');
CREATE TABLE chats (
     machine TEXT NOT NULL, session TEXT NOT NULL, terminal TEXT NOT NULL, agent TEXT NOT NULL, pin TEXT,
     view TEXT NOT NULL, process INTEGER, since INTEGER NOT NULL, PRIMARY KEY (machine, terminal)
   );
INSERT INTO chats VALUES ('local', 'default', '@TERMINAL@', 'claude', '7635bf3d-bae2-42d0-b3b4-c77b3b1b7dd8', 'tui', @PROCESS@, @TIME -2122@);
CREATE TABLE "pending" (id TEXT PRIMARY KEY, machine TEXT NOT NULL, contents TEXT NOT NULL);
INSERT INTO pending VALUES ('fd5cb56a-dfc1-483f-a29a-bbe9f0380354', 'local', '{"id":"fd5cb56a-dfc1-483f-a29a-bbe9f0380354","time":"@DATE -1995@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@","kind":"question","payload":{"question":"Which database?","choices":["SQLite","Postgres"],"text":false},"deadline":@TIME 86398005@.3926,"request":{"mailbox":"rpc","id":"fd5cb56a-dfc1-483f-a29a-bbe9f0380354","command":"ask","json":true},"detached":true}');
INSERT INTO pending VALUES ('9365b444-3eb0-4a60-9051-6c17be31454b', 'local', '{"id":"9365b444-3eb0-4a60-9051-6c17be31454b","time":"@DATE -1971@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@","kind":"question","payload":{"question":"Its name?","choices":[],"text":true},"deadline":@TIME 86398029@.3926,"request":{"mailbox":"rpc","id":"9365b444-3eb0-4a60-9051-6c17be31454b","command":"ask","json":true},"detached":true,"outcome":{"answer":"Otter"}}');
INSERT INTO pending VALUES ('b777bbdb-e163-4863-aed3-cd23cb62e541', 'local', '{"id":"b777bbdb-e163-4863-aed3-cd23cb62e541","time":"@DATE -1958@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@","kind":"question","payload":{"question":"Delete it?","choices":["yes","no"],"text":false},"deadline":@TIME 86398042@.3926,"request":{"mailbox":"rpc","id":"b777bbdb-e163-4863-aed3-cd23cb62e541","command":"ask","json":true},"detached":true,"outcome":"declined"}');
INSERT INTO pending VALUES ('6b13868f-f524-4663-a7b8-bf7af0ec310d', 'local', '{"id":"6b13868f-f524-4663-a7b8-bf7af0ec310d","time":"@DATE -1734@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","kind":"review","payload":{"title":"Second round","scope":"[\"local\",\"explorer\",\"@HOME@/project/plan.md\"]","at":{"machine":"local","session":"desk","pane":"desk:1"},"kind":"explorer","arg":"@HOME@/project/plan.md","cwd":"@HOME@/project"},"deadline":@TIME 86398266@.3926,"request":{"mailbox":"rpc","id":"6b13868f-f524-4663-a7b8-bf7af0ec310d","command":"review","json":true},"detached":true}');
INSERT INTO pending VALUES ('91a7b706-172d-4605-b194-40a58b486272', 'local', '{"id":"91a7b706-172d-4605-b194-40a58b486272","time":"@DATE -1630@","machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","kind":"review","payload":{"title":"Second round","scope":"[\"local\",\"git\",\"@HOME@/project/shop/\"]","at":{"machine":"local","session":"desk","pane":"desk:4"},"kind":"git","arg":"@HOME@/project/shop/ uncommitted","cwd":"@HOME@/project"},"deadline":@TIME 86398370@.3926,"request":{"mailbox":"rpc","id":"91a7b706-172d-4605-b194-40a58b486272","command":"review","json":true},"detached":true}');
CREATE TABLE "devices" (id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL DEFAULT '', scope TEXT NOT NULL DEFAULT 'full', paired TEXT, last_used TEXT);
INSERT INTO devices VALUES (1, '3f92924f01b633fcb80cf7000636a0f3045cdee8a8412dbcee12cece3a931707', 'Browser', 'full', '@DATE -2382@', '@DATE -2369@');
INSERT INTO devices VALUES (2, 'c6621f42234b8e215a0c2a4e641ac0d8dc74d8573914f45854366366f38a11ce', 'phone', 'answer', '@DATE -1813@', '@DATE -1813@');
CREATE TABLE machines (
     id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, target TEXT, via TEXT, binary TEXT
   );
INSERT INTO machines VALUES ('70cd15af-a3df-419d-98eb-1204e9cc0eda', 'box', NULL, 'env -i HOME=@BOX@ TMUX_TMPDIR=@BOX@ PATH=/usr/bin:/bin SHELL=/bin/sh', NULL);
CREATE TABLE held_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, contents TEXT NOT NULL);
INSERT INTO held_notes VALUES (1, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@"},"key":"[\"local\",\"desk\",[\"@HOME@\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Question","body":"Ship it?","late":false,"urgent":true,"item":"ae5af311-a0e4-4e4a-a89f-cde4699cef8c"}');
INSERT INTO held_notes VALUES (2, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@"},"key":"[\"local\",\"desk\",[\"@HOME@\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Question","body":"Its name?","late":false,"urgent":true,"item":"9365b444-3eb0-4a60-9051-6c17be31454b"}');
INSERT INTO held_notes VALUES (3, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@"},"key":"[\"local\",\"desk\",[\"@HOME@\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Question","body":"Delete it?","late":false,"urgent":true,"item":"b777bbdb-e163-4863-aed3-cd23cb62e541"}');
INSERT INTO held_notes VALUES (4, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project"},"key":"[\"local\",\"desk\",[\"@HOME@/project\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Review","body":"Second round","late":false,"urgent":true,"item":"6b13868f-f524-4663-a7b8-bf7af0ec310d"}');
INSERT INTO held_notes VALUES (5, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project"},"key":"[\"local\",\"desk\",[\"@HOME@/project\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Review","body":"First round","late":false,"urgent":true,"item":"ae1fbd5b-8ab6-4f60-aa1e-81d221a7cfc3"}');
INSERT INTO held_notes VALUES (6, '{"reason":"pending","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project"},"key":"[\"local\",\"desk\",[\"@HOME@/project\",null]]","at":{"machine":"local","session":"desk","pane":"desk"},"title":"Review","body":"Second round","late":false,"urgent":true,"item":"91a7b706-172d-4605-b194-40a58b486272"}');
CREATE TABLE drafts (
        key TEXT PRIMARY KEY, heading TEXT NOT NULL, time INTEGER NOT NULL, preview TEXT NOT NULL, text TEXT NOT NULL
      );
INSERT INTO drafts VALUES ('answer fd5cb56a-dfc1-483f-a29a-bbe9f0380354', '{"key":"answer fd5cb56a-dfc1-483f-a29a-bbe9f0380354","title":"Answer to: Which database?"}', @TIME -1926@, 'Perhaps both ✓', 'Perhaps both ✓');
INSERT INTO drafts VALUES ('note ["local","explorer","@HOME@/project/plan.md"]', '{"key":"note [\"local\",\"explorer\",\"@HOME@/project/plan.md\"]","title":"Note"}', @TIME -1717@, 'A note on the plan', 'A note on the plan');
INSERT INTO drafts VALUES ('note ["local","git","@HOME@/project/shop/"]', '{"key":"note [\"local\",\"git\",\"@HOME@/project/shop/\"]","title":"Note"}', @TIME -1604@, 'A note on the branch', 'A note on the branch');
CREATE TABLE agents (key TEXT PRIMARY KEY, contents TEXT NOT NULL);
INSERT INTO agents VALUES ('["local",false,"claude","one"]', '{"state":"done","text":"All done.","since":@TIME -1807@,"seen":false,"told":true,"calls":[],"key":"[\"local\",false,\"claude\",\"one\"]","machine":"local","program":"claude","title":"Claude","session":"one","cwd":"@HOME@/project","conversation":"one","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":"claude","confined":false,"source":"claude on This machine · @HOME@/project"},"process":{"pid":@TESTER@},"updated":@TIME -1807@}');
INSERT INTO agents VALUES ('["local",false,"pi","two"]', '{"state":"working","text":"","since":@TIME -1794@,"seen":false,"told":false,"calls":[],"key":"[\"local\",false,\"pi\",\"two\"]","machine":"local","program":"pi","title":"pi","session":"two","cwd":"@HOME@/project","sender":{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":"pi","confined":false,"source":"pi on This machine · @HOME@/project"},"process":{"pid":@TESTER@},"updated":@TIME -1794@}');
CREATE TABLE comments (scope TEXT NOT NULL, id TEXT NOT NULL, contents TEXT NOT NULL, PRIMARY KEY (scope, id));
INSERT INTO comments VALUES ('["local","explorer","@HOME@/project/plan.md"]', 'Unsent', '{"id":"Unsent","path":"@HOME@/project/plan.md","side":"new","anchor":{"line":3,"endLine":3,"lines":["Retry."],"before":["","# Plan"],"after":[],"rival":-1},"text":"Unsent","suggestion":"Better"}');
INSERT INTO comments VALUES ('["local","git","@HOME@/project/shop/"]', 'Unsent', '{"id":"Unsent","path":"@HOME@/project/shop/retry.ts","side":"new","anchor":{"line":1,"endLine":1,"lines":["const TRIES = 30;"],"before":[],"after":[],"rival":-1},"text":"Unsent","suggestion":"Better"}');
CREATE TABLE reviews (scope TEXT PRIMARY KEY, time INTEGER NOT NULL, opener TEXT, round TEXT, snapshot TEXT);
INSERT INTO reviews VALUES ('["local","explorer","@HOME@/project/plan.md"]', @TIME -1739@, '{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","cwd":"@HOME@/project"}', '{"time":@TIME -1739@,"verdict":"changes","note":"Not yet","comments":[{"id":"Sent","path":"@HOME@/project/plan.md","side":"new","anchor":{"line":1,"endLine":1,"lines":["# Plan"],"before":[],"after":[],"rival":-1},"text":"Sent"}],"text":"Changes requested, with 1 comment.\n\nNot yet\n\nplan.md:1\n> # Plan\nSent\n","delivery":{"how":"answer","to":"This machine · @HOME@/project"}}', '# Plan
');
INSERT INTO reviews VALUES ('["local","browser","https://docs.invalid/guide"]', @TIME -2165@, '{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","cwd":"@HOME@/project"}', NULL, NULL);
INSERT INTO reviews VALUES ('["local","notes","@HOME@/project/"]', @TIME -2147@, '{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","cwd":"@HOME@/project"}', NULL, NULL);
INSERT INTO reviews VALUES ('["local","git","@HOME@/project/shop/"]', @TIME -1633@, '{"machineId":"local","machine":"This machine","session":"desk","pane":"desk","agent":null,"confined":false,"source":"This machine · @HOME@/project","cwd":"@HOME@/project"}', '{"time":@TIME -1683@,"verdict":"changes","note":"Not yet","comments":[{"id":"Sent","path":"@HOME@/project/shop/retry.ts","side":"new","anchor":{"line":1,"endLine":1,"lines":["const TRIES = 300;"],"before":[],"after":[],"rival":-1},"text":"Sent"}],"text":"Changes requested, with 1 comment.\n\nNot yet\n\nshop/retry.ts:1\n> const TRIES = 300;\nSent\n","delivery":{"how":"answer","to":"This machine · @HOME@/project"}}', 'rOcYNyptF:2a1a24fa909a34bda7e3a774298073425741c647:fc9fe0d6e0b5ac1c8aa81747c937da27728f5505:fc9fe0d6e0b5ac1c8aa81747c937da27728f5505');
CREATE TABLE ports (
        machine TEXT NOT NULL, port INTEGER NOT NULL, wanted INTEGER NOT NULL, PRIMARY KEY (machine, port)
      );
INSERT INTO ports VALUES ('70cd15af-a3df-419d-98eb-1204e9cc0eda', @FORWARDED@, 1);
