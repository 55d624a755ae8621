import "../../test/support/release.ts";
import { Database } from "bun:sqlite";
import { reportEvent } from "../../src/client/hook.ts";
import { anchorAt, splitLines } from "../../src/comments/anchor.ts";
import { scopeOf } from "../../src/comments/scope.ts";
import { claims } from "../../src/machine/local/agents/claims.ts";
import { storePath } from "../../src/store/damage.ts";
import { Store } from "../../src/store/store.ts";
import { Home, OVVI } from "../../test/support/home.ts";
import { PairedWindow } from "../../test/support/paired-window.ts";
import { residentMegabytes } from "../../test/support/process.ts";
import { until } from "../../test/support/wait.ts";
import { type Report, round } from "./report.ts";
import { race, type Trial } from "./timing.ts";

const [EVENTS, REVIEWS, COMMENTS, AGENTS, DAYS] = [50_000, 500, 5, 20, 30];
const ROUNDS = 20;
const SETTLE_MS = 5000;
const WORDS = "The retries now back off, and the tests pass. ".repeat(8);
const PLAN = Array.from({ length: 500 }, (_, n) => `${n}. ${WORDS.slice(0, 60)}\n`).join("");

/** The start of a listener that has been in use for a month, beside that of a new one. Each has a paired browser. */
export async function month(report: Report): Promise<void> {
  await using fresh = new Home();
  await using used = new Home();
  const { pass } = (await Promise.all([pair(used), pair(fresh)]))[0];
  fillStore(used);
  await fillClaims(used);
  const times = await race({ fresh: start(fresh), used: start(used) }, ROUNDS);
  report.ratio("the start with a month's store, against a new one", times.used.median, times.fresh.median, 1.5);
  await fillLogs(used);
  const busy = await race({ fresh: start(fresh), used: start(used) }, ROUNDS);
  report.tell(`the same with ${AGENTS} running agents' full logs`, `${round(busy.used.median / busy.fresh.median)}×`);

  const { pid } = await used.serve();
  await Bun.sleep(SETTLE_MS);
  report.atMost("resident then", residentMegabytes(pid), 100, " MB");
  const window = await PairedWindow.connect(pass);
  used.defer(() => window.close());
  await until(() => window.world.agents.length === AGENTS, "the agents");
  await Bun.sleep(SETTLE_MS);
  report.atMost("resident with a window open", residentMegabytes(pid), 100, " MB");
  report.tell("the store", `${round(Bun.file(storePath(stateOf(used))).size / 2 ** 20)} MiB`);
}

function stateOf(home: Home): string {
  return home.at(".local/state/ovvi");
}

async function pair(home: Home): Promise<PairedWindow> {
  home.fileDesktop();
  const listener = await home.serve();
  const window = await PairedWindow.open(home);
  await window.close();
  await listener.stop();
  return window;
}

/** From the start of the process until it says that it serves. */
function start(home: Home): Trial {
  return async () => {
    const began = performance.now();
    const listener = Bun.spawn([OVVI, "serve", "--desk"], { env: home.env });
    const { value } = await listener.stdout.getReader().read();
    const ms = performance.now() - began;
    listener.kill();
    await listener.exited;
    if (!Buffer.from(value ?? []).includes("is listening")) throw new Error("the listener did not start");
    return ms;
  };
}

/** Each event is in the journal, and one in ten in the inbox. Each review has unsent comments, and a text of 32 KB. */
function fillStore(home: Home): void {
  const store = Store.open(stateOf(home));
  const place = { machine: "laptop", session: "desk", pane: "desk" };
  const sender = { ...place, machineId: "local", agent: "claude", source: "claude", confined: false };
  for (let n = 0; n < EVENTS; n++) {
    const [id, time] = [crypto.randomUUID(), new Date().toISOString()];
    store.journal.record({ ...place, id, command: "notify", outcome: "ok", message: null, ms: 1 });
    if (n % 10 === 0) store.inbox.add({ ...sender, time, title: "Done", body: WORDS, request: id });
    if (n < (2 * EVENTS) / DAYS) store.claims.add("local", id);
  }
  const lines = splitLines(PLAN);
  using database = new Database(storePath(stateOf(home)));
  for (let n = 0; n < REVIEWS; n++) {
    const path = home.at(`plans/${n}.md`);
    const scope = scopeOf("local", "explorer", path);
    for (let line = 1; line <= COMMENTS; line++)
      store.reviews.put(scope, { id: `${line}`, path, side: "new", text: WORDS, anchor: anchorAt(lines, line, line) });
    store.reviews.setOpener(scope, { ...sender, cwd: home.path });
    // An upgraded store still has the text of each review's last round, until that review is next opened.
    database.run("UPDATE reviews SET snapshot = ? WHERE scope = ?", [PLAN, scope]);
  }
  store.close();
}

/** Only the last day's events still have their claims. */
async function fillClaims(home: Home): Promise<void> {
  const { finish } = claims(home.path, "bench");
  for (let n = 0; n < EVENTS / DAYS; n++) await finish({ key: String(n) });
}

async function fillLogs(home: Home): Promise<void> {
  for (let n = 0; n < EVENTS / DAYS; n++) {
    const session = { session_id: `s${n % AGENTS}`, cwd: home.path };
    for (const event of [
      { hook_event_name: "UserPromptSubmit", prompt: WORDS },
      { hook_event_name: "Stop", last_assistant_message: WORDS },
    ])
      await reportEvent({ agent: "claude", approvals: false }, { ...session, ...event }, home.env);
  }
}
