import { Database } from "bun:sqlite";
import { AGENTS } from "./callers.ts";
import type { Breach, Ledger } from "./ledger.ts";
import type { World } from "./world.ts";

/** For a program that was started in time to get a core, and for the storm to see its line. */
const GRACE_MS = 5000;
const RUN = "token || ', ' || verb || ' on ' || site || ': exit ' || ifnull(code, 'by a kill') || ' ' || said";
const EFFECTIVE = "verb IN ('copy', 'notify')";

/** Each row that a query gives is a finding. */
const QUERIES: Breach[] = [
  [
    "ran twice",
    `SELECT ${RUN} FROM runs JOIN effects USING (token) WHERE ${EFFECTIVE} GROUP BY token HAVING count(*) > 1`,
  ],
  [
    "ran twice",
    `SELECT token || ' was put as ' || group_concat(DISTINCT listener || ' ' || id) FROM shown
     GROUP BY token HAVING count(DISTINCT id) > 1`,
  ],
  [
    "ran twice",
    "SELECT token || ' was collected twice' FROM runs WHERE verb = 'wait' AND code = 0 GROUP BY token HAVING count(*) > 1",
  ],
  [
    "ran twice",
    `SELECT token || ' was told as given at both listeners' FROM answers WHERE fate = 'given'
     GROUP BY token HAVING count(DISTINCT listener) > 1`,
  ],
  [
    "wrong answer",
    `SELECT token || ' printed "' || printed.words || '", but "' || answers.words || '" was told as given'
     FROM answers JOIN printed USING (token) WHERE fate = 'given' AND answers.words != printed.words`,
  ],
  // An agent that asks again before it has collected a verdict makes that verdict's comments unsent again.
  [
    "a verdict for another review",
    `WITH reviews AS MATERIALIZED (SELECT token, site, substr(token, 6) % ${AGENTS} AS agent, min(began) AS asked,
         max(ended) AS collected FROM runs WHERE command = 'review' GROUP BY token),
       shared AS (SELECT text FROM surviving GROUP BY text HAVING count(DISTINCT token) > 1)
     SELECT 'the comment ' || text || ' went with ' || group_concat(DISTINCT token)
     FROM surviving JOIN reviews AS one USING (token) WHERE text IN shared AND NOT EXISTS (SELECT 1 FROM reviews AS next
       WHERE next.site = one.site AND next.agent = one.agent AND next.asked > one.asked AND next.asked < one.collected)
     GROUP BY text HAVING count(DISTINCT token) > 1`,
  ],
  [
    "a message twice",
    "SELECT token || ' was heard ' || count(*) || ' times' FROM heard GROUP BY token HAVING count(*) > 1",
  ],
  // The person would send either of these again.
  [
    "a message twice",
    `SELECT token || ' was heard, although it was refused or came back' FROM heard
     WHERE token IN (SELECT token FROM sent WHERE fate = 'refused' UNION SELECT token FROM listed WHERE state = 'returned')`,
  ],
  [
    "a message to another agent",
    `SELECT token || ' was for ' || ifnull(sent.agent, 'nobody') || ', and reached ' || heard.agent
     FROM heard LEFT JOIN sent USING (token) WHERE heard.agent IS NOT sent.agent`,
  ],
  // A listener that dies while it delivers the person's answer enters the request again when it goes on with it.
  [
    "ran twice",
    `SELECT command || ' ' || id || ' is in the journals as ' || group_concat(ifnull(message, outcome), ' | ') FROM entries
     WHERE id NOT NULL GROUP BY id HAVING count(DISTINCT listener || iif(command IN ('ask', 'review'), '', seq)) > 1`,
  ],
  [
    "never ran",
    `SELECT ${RUN} FROM runs WHERE ${EFFECTIVE} AND code = 0 AND token NOT IN (SELECT token FROM effects WHERE whole)`,
  ],
  // A full store has no room for a journal entry.
  [
    "never ran",
    `WITH filled AS MATERIALIZED (SELECT began, ended FROM faults WHERE kind = 'fill store'),
     claimed AS (SELECT command, site, count(*) AS exits FROM runs WHERE code = 0 AND verb NOT IN ('detach', 'hook', 'permission')
       AND NOT EXISTS (SELECT 1 FROM filled WHERE filled.began <= runs.ended AND filled.ended >= runs.began - ${GRACE_MS})
       GROUP BY command, site),
     done AS (SELECT command, site, count(*) AS entered FROM entries WHERE outcome = 'ok' GROUP BY command, site)
     SELECT command || ' on ' || site || ': ' || exits || ' exited 0, and the journals have ' || ifnull(entered, 0)
     FROM claimed LEFT JOIN done USING (command, site) WHERE exits > ifnull(entered, 0)`,
  ],
  [
    "ran after its caller gave up",
    `SELECT ${RUN} FROM runs WHERE code IN (3, 5) AND verb != 'wait'
     AND token IN (SELECT token FROM effects UNION SELECT token FROM shown)`,
  ],
  // A freeze can fall between the listener's last look at the caller and the start, so each thaw excuses one.
  [
    "ran after its caller gave up",
    `WITH late AS (SELECT runs.*, seen, (SELECT max(faults.ended) FROM faults WHERE kind IN ('freeze listener', 'sleep listener')
         AND faults.began < runs.ended AND seen < faults.ended + ${GRACE_MS}) AS thaw
       FROM runs JOIN effects USING (token) WHERE ${EFFECTIVE} AND code = 4 AND seen > ended + ${GRACE_MS})
     SELECT (seen - ended) || ' ms after ' || ${RUN} FROM late
     WHERE thaw IS NULL OR thaw IN (SELECT thaw FROM late GROUP BY thaw HAVING count(*) > 1)`,
  ],
];

/** These hold only once every answer has been collected. */
const LOSSES: Breach[] = [
  [
    "lost answer",
    `SELECT DISTINCT token || ' was answered, and no wait printed it' FROM answers
     WHERE kind IN ('question', 'review') AND fate != 'refused' AND token NOT IN (SELECT token FROM printed)`,
  ],
  [
    "never ran",
    `SELECT ${RUN} FROM runs WHERE command = 'ask' AND verb = 'detach' AND code = 0
     AND token NOT IN (SELECT token FROM shown)`,
  ],
  // Only an agent's death is a reason for a message to come back.
  [
    "a message lost",
    `SELECT token || ', stored by ' || listener || ' for ' || agent || ', is '
       || ifnull((SELECT state || ' ' || why FROM listed WHERE listed.token = sent.token), 'nowhere')
     FROM sent WHERE fate = 'stored' AND token NOT IN (SELECT token FROM heard WHERE whole)
     AND NOT (agent IN killed AND token IN (SELECT token FROM listed WHERE state IN ('returned', 'unsure')))`,
  ],
  [
    "a draft or comment lost",
    `SELECT DISTINCT listener || ' kept the comment ' || text || ', which is neither stored nor with an agent'
     FROM comments WHERE text NOT IN (SELECT text FROM surviving)`,
  ],
];

/** The checks that need the whole storm. The listeners have stopped by now. */
export function audit({ listeners }: World, ledger: Ledger, collected: boolean): void {
  for (const { name, state } of listeners) {
    using database = new Database(`${state}/ovvi.sqlite`);
    const verdict = database.query("PRAGMA integrity_check").values().join();
    if (verdict !== "ok") ledger.find("store", `${name}: ${verdict}`);
    for (const [text] of database.query("SELECT contents ->> 'text' FROM comments").values())
      ledger.add("surviving", text as string, null);
  }
  for (const [check, sql] of [...QUERIES, ...(collected ? LOSSES : [])])
    for (const [detail] of ledger.rows<[string]>(sql)) ledger.find(check, detail);
}
