import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { PendingItems } from "../../src/attention/pending-items.ts";
import { lockState } from "../../src/store/lock.ts";
import { STEPS } from "../../src/store/schema.ts";
import { Store } from "../../src/store/store.ts";
import { Home } from "../support/home.ts";

const ID = "11111111-1111-4111-8111-111111111111";
const QUESTION = {
  id: ID,
  time: "2026-01-01T00:00:00.000Z",
  machineId: "box",
  machine: "devbox",
  session: "desk",
  pane: "desk",
  agent: null,
  source: "devbox · shop",
  question: 'Ship "it"? ["no"]\n😀',
  choices: ["yes", "[]"],
  text: false,
  deadline: Date.now() + 3_600_000,
  reply: { mailbox: "sandbox", json: true },
};

function formatOne(home: Home) {
  mkdirSync(home.at("state"));
  using database = new Database(home.at("state/ovvi.sqlite"));
  database.run(`${STEPS[0]} PRAGMA user_version = 1`);
  database.run("INSERT INTO questions VALUES (?, 'box', ?), ('damaged', 'box', '{')", [ID, JSON.stringify(QUESTION)]);
  return home.at("state");
}

function read(path: string, select: string) {
  using database = new Database(path);
  return database.query(select).values().flat();
}

test("the listener keeps a copy, and turns each question into a pending item", async () => {
  await using home = new Home();
  const state = formatOne(home);
  const store = Store.openAndMigrate(lockState(state));
  const { question, choices, text, reply, ...rest } = QUESTION;
  expect(store.pending.all()).toMatchObject([
    { ...rest, kind: "question", payload: { question, choices, text }, request: { ...reply, id: ID, command: "ask" } },
  ]);
  expect(read(`${state}/ovvi.sqlite`, "SELECT id FROM pending ORDER BY rowid")).toEqual([ID, "damaged"]);
  expect(read(`${state}/ovvi.sqlite`, "PRAGMA user_version")).toEqual([STEPS.length]);
  expect(read(`${state}/ovvi.sqlite.format-1`, "SELECT contents FROM questions")[0]).toBe(JSON.stringify(QUESTION));
});

test("a local verb migrates a store that no listener holds, and lets the lock go", async () => {
  await using home = new Home();
  const state = formatOne(home);
  const store = Store.open(state);
  expect(new PendingItems(store.pending).answerByVerb("1111", "YES")).toEqual({ id: ID, answer: "yes" });
  expect(read(`${state}/ovvi.sqlite`, "PRAGMA user_version")).toEqual([STEPS.length]);
  expect(read(`${state}/ovvi.sqlite.format-1`, "SELECT contents FROM questions")[0]).toBe(JSON.stringify(QUESTION));
  expect(lockState(state)).toBeDefined();
});

test("a local verb leaves the store of an older listener alone, and says to restart that", async () => {
  await using home = new Home();
  const state = formatOne(home);
  const lock = lockState(state);
  home.defer(() => lock.close());
  expect(() => Store.open(state)).toThrow("restart the listener");
  expect(read(`${state}/ovvi.sqlite`, "PRAGMA user_version")).toEqual([1]);
  expect(home.list("state").filter((name) => name.includes("format"))).toEqual([]);
});

test("what was announced and pushed before an upgrade is known to have been", async () => {
  await using home = new Home();
  mkdirSync(home.at("state"));
  {
    using database = new Database(home.at("state/ovvi.sqlite"));
    database.run(`${STEPS.slice(0, 8).join(";")}; PRAGMA user_version = 8`);
    for (const id of [ID, "unpushed"])
      database.run("INSERT INTO pending VALUES (?, 'box', ?)", [
        id,
        JSON.stringify({ request: { mailbox: "rpc", id } }),
      ]);
    database.run("INSERT INTO settings VALUES ('pushed', ?)", [JSON.stringify([`box ${ID}`])]);
  }
  const { claims } = Store.openAndMigrate(lockState(home.at("state")));
  const keys = [`rpc ${ID}`, `push rpc ${ID}`, "rpc unpushed", "push rpc unpushed"];
  expect(keys.map((key) => claims.has("box", key))).toEqual([true, true, true, false]);
});
