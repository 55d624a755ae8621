import { cpSync } from "node:fs";
import { messageOf } from "../../src/protocol/errors.ts";
import { Agents } from "./agents.ts";
import { audit } from "./audit.ts";
import { accountForFailures } from "./failures.ts";
import { type Breach, Ledger } from "./ledger.ts";
import { type Onlooker, rage, type Weather } from "./rage.ts";
import { Recorder } from "./recorder.ts";
import { sweepUp } from "./remains.ts";
import { World } from "./world.ts";

const RECORD_MS = 500;

/** How much of each thing the storm did. A check that had nothing to look at shows here. */
const FIGURES = {
  "ms that a caller went furthest past its deadline": "SELECT max(overrun) FROM runs",
  "calls that exited 0 while a listener slept": `SELECT count(*) FROM faults JOIN runs ON runs.began > faults.began
    AND runs.ended < faults.ended WHERE kind = 'sleep listener' AND code = 0`,
  "answers given at the first listener": "SELECT count(*) FROM answers WHERE fate = 'given' AND listener = 'first'",
  "answers given at the second": "SELECT count(*) FROM answers WHERE fate = 'given' AND listener = 'second'",
  "items answered at both":
    "SELECT count(*) FROM (SELECT 1 FROM answers GROUP BY token HAVING count(DISTINCT listener) > 1)",
  "pairs of reviews open at once": "SELECT count(DISTINCT tokens) FROM pairs",
  "comments written": "SELECT count(DISTINCT text) FROM comments",
  "messages delivered": "SELECT count(*) FROM heard",
  "messages that came back": "SELECT count(DISTINCT token) FROM listed WHERE state IN ('returned', 'unsure')",
  "hooks' events seen at both listeners": "SELECT count(*) FROM arrived",
  "bytes sent through forwards and back": "SELECT sum(bytes) FROM carried",
};

export interface Outcome {
  breaches: Breach[];
  /** The folder with the ledger, the listeners' logs and their stores. It is kept only with a finding. */
  evidence?: string;
  faults: Record<string, number>;
  /** For each verb, how many runs ended in which way. */
  endings: Record<string, Record<string, number>>;
  /** For each cause of `failed`, how many runs were tied to which kind of fault. */
  failures: Record<string, Record<string, number>>;
  figures: Record<keyof typeof FIGURES, number>;
  /** Answers that were collected only after the faults had ended. */
  late: number;
  swept: number;
}

export async function storm(weather: Weather, onlooker: Onlooker = {}): Promise<Outcome> {
  using ledger = new Ledger(onlooker.onFinding);
  await using world = new World();
  await world.build(weather);
  const [recorder, agents] = [new Recorder(world, ledger), new Agents(ledger)];
  function record(): void {
    recorder.catchUp();
    agents.catchUp();
  }
  const recording = setInterval(record, RECORD_MS);
  let [late, swept, collected] = [0, 0, false];
  try {
    late = await rage({ world, agents, ledger }, weather, onlooker).finally(() => agents.stop());
    collected = true;
    swept = await sweepUp(world, ledger);
  } catch (error) {
    // What has happened so far is still worth its checks.
    ledger.find("crash", `the storm could not go on: ${messageOf(error)}`);
  } finally {
    clearInterval(recording);
  }
  await world.stopListeners();
  record();
  audit(world, ledger, collected);
  const failures = accountForFailures(ledger);
  if (ledger.kept)
    for (const { name, state } of world.listeners) cpSync(`${state}/ovvi.sqlite`, `${ledger.folder}/${name}.sqlite`);
  return { ...summaryOf(ledger), failures, late, swept };
}

function summaryOf(ledger: Ledger): Omit<Outcome, "failures" | "late" | "swept"> {
  const endings: Outcome["endings"] = {};
  const tally = "SELECT verb, ending, count(*) FROM runs GROUP BY verb, ending";
  for (const [verb, ending, count] of ledger.rows<[string, string, number]>(tally))
    endings[verb] = { ...endings[verb], [ending]: count };
  const figures = Object.entries(FIGURES).map(([name, sql]) => [name, ledger.number(sql)]);
  return {
    breaches: ledger.rows<Breach>("SELECT * FROM findings"),
    evidence: ledger.kept ? ledger.folder : undefined,
    faults: Object.fromEntries(ledger.rows<[string, number]>("SELECT kind, count(*) FROM faults GROUP BY kind")),
    endings,
    figures: Object.fromEntries(figures),
  };
}
