import { Database } from "bun:sqlite";
import { EXIT_CODES } from "../../src/protocol/errors.ts";
import { JOURNAL_ENTRIES, Journal, type JournalEntry } from "../../src/store/journal.ts";
import { noteOf, payloadOf, type Run, tokenOf } from "./callers.ts";
import { type Person, replyTo } from "./person.ts";
import { LOCAL, REMOTES, type World } from "./world.ts";

export const CHECKS = [
  "ran twice",
  "never ran",
  "bad ending",
  "wrong answer",
  "lost answer",
  "store",
  "left",
  "crash",
] as const;
export type Breach = [check: (typeof CHECKS)[number], detail: string];

function describe({ step, site, verb, result }: Run): string {
  return `${tokenOf(step)}, ${verb} on ${site.name}: exit ${result?.code} ${result?.stdout.trim()} ${result?.stderr.trim()}`;
}

function jsonOf({ result }: Run): Record<string, unknown> & { error?: { code: keyof typeof EXIT_CODES } } {
  try {
    return result?.json;
  } catch {
    return {};
  }
}

function siteName(machine: unknown): string {
  return REMOTES.find((name) => name === machine) ?? LOCAL;
}

/** `ok`, `killed`, or the error's code. */
export function endingOf(run: Run): string {
  if (run.result?.code === 0) return "ok";
  return run.killed ? "killed" : (jsonOf(run).error?.code ?? "none");
}

function isOwnAnswer(run: Run): boolean {
  const { step, site } = run;
  const json = jsonOf(run);
  const pane = step.inHerdr ? "w1:p1" : "desk";
  return {
    copy: json.bytes === payloadOf(step).length,
    info: "commands" in json && siteName(json.machine) === site.name,
    open: json.arg === noteOf(step, site) && String(json.pane).startsWith("desk") !== step.inHerdr,
    notify: "via" in json && json.pane === pane,
    detach: typeof json.id === "string",
    wait: json.answer === replyTo(tokenOf(step)),
  }[run.verb];
}

export function* auditEndings(runs: Run[]): Generator<Breach> {
  for (const run of runs) {
    const { error } = jsonOf(run);
    if (run.result?.code === 0) {
      if (!isOwnAnswer(run)) yield ["wrong answer", describe(run)];
    } else if (run.killed) continue;
    else if (run.process.child.signalCode) yield ["bad ending", `after ${Math.round(run.ms)} ms, ${describe(run)}`];
    // No call of the storm is a wrong one.
    else if (!error || EXIT_CODES[error.code] !== run.result?.code || run.result.code === 2) {
      yield ["bad ending", describe(run)];
    }
  }
}

/** What reached the clipboard, the notifier and the person. */
export function* auditEffects(runs: Run[], { laptop }: World, person: Person): Generator<Breach> {
  const lines = `${laptop.read("clipboard")}${laptop.read("notified")}`.split("\n");
  const effects = Map.groupBy(lines, (line) => line.split("|")[0]);
  for (const run of runs.filter(({ verb }) => verb === "copy" || verb === "notify")) {
    const own = effects.get(tokenOf(run.step)) ?? [];
    const whole = run.verb === "copy" ? `${own[0]}\n` === payloadOf(run.step) : own.length > 0;
    if (own.length > 1) yield ["ran twice", describe(run)];
    if (run.result?.code === 0 && !whole) yield ["never ran", describe(run)];
  }
  for (const [question, places] of person.seen) {
    if (places.size > 1) yield ["ran twice", `${question} was put by ${[...places].join(" and ")}`];
  }
}

export function* auditStores(runs: Run[], { listeners }: World): Generator<Breach> {
  const entries: JournalEntry[] = [];
  for (const { name, state } of listeners) {
    using database = new Database(`${state}/ovvi.sqlite`);
    const verdict = database.query("PRAGMA integrity_check").values().join();
    if (verdict !== "ok") yield ["store", `${name}: ${verdict}`];
    // A listener that dies while it delivers an answer enters the question again when it goes on with it.
    const own = new Journal(database).from(0, JOURNAL_ENTRIES);
    entries.push(...new Map(own.map((entry) => [entry.command === "ask" ? entry.id : entry.seq, entry])).values());
  }
  for (const [id, same] of Map.groupBy(entries, (entry) => entry.id)) {
    const outcomes = same.map(({ outcome, message }) => message ?? outcome).join(" | ");
    if (id && same.length > 1)
      yield ["ran twice", `${same[0]?.command} ${id} is ${same.length} times in the journals: ${outcomes}`];
  }
  const done = Map.groupBy(
    entries.filter(({ outcome }) => outcome === "ok"),
    ({ machine, command }) => `${command} on ${siteName(machine)}`,
  );
  const claimed = runs.filter(({ verb, result }) => verb !== "detach" && result?.code === 0);
  for (const [kind, { length }] of Map.groupBy(claimed, ({ step, site }) => `${step.command} on ${site.name}`)) {
    const entered = done.get(kind)?.length ?? 0;
    if (entered < length) yield ["never ran", `${kind}: ${length} exited 0, and the journals have ${entered}`];
  }
}

export function* auditListeners({ listeners }: World): Generator<Breach> {
  for (const { name, lives } of listeners) {
    for (const { child, stdout, stderr } of lives) {
      const died = child.exitCode !== 0 && child.signalCode !== "SIGKILL";
      if (died)
        yield ["crash", `the ${name} listener ended with ${child.exitCode ?? child.signalCode}: ${stderr.slice(-300)}`];
      for (const [line] of `${stdout}${stderr}`.matchAll(/unexpected: .*/g)) yield ["crash", `${name}: ${line}`];
    }
  }
}
