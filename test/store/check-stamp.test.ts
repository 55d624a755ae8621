import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { CheckStamp } from "../../src/store/check-stamp.ts";
import { Store } from "../../src/store/store.ts";
import { Home } from "../support/home.ts";

const WEEK_MS = 7 * 24 * 3_600_000;

function closedStore(home: Home) {
  const lock = { stateFolder: home.at("state"), close() {} };
  Store.openAndMigrate(lock, 0).close();
  return { lock, path: home.at("state/ovvi.sqlite") };
}

test("a store that was closed cleanly needs no check, but does after a crash", async () => {
  await using home = new Home();
  const { lock, path } = closedStore(home);
  expect(new CheckStamp(path, 0).take()).toBe(true);
  Store.openAndMigrate(lock, 0).close();
  const running = Store.openAndMigrate(lock, 0);
  home.defer(() => running.close());
  expect(new CheckStamp(path, 0).take()).toBe(false);
});

test("a store is checked again in the next week", async () => {
  await using home = new Home();
  expect(new CheckStamp(closedStore(home).path, WEEK_MS).take()).toBe(false);
});

test("a store that was spoiled after a clean stop is refused, each time", async () => {
  await using home = new Home();
  const { lock, path } = closedStore(home);
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0xff, bytes.length - 4096));
  expect(() => Store.openAndMigrate(lock, 0)).toThrow("It is damaged");
  expect(() => Store.openAndMigrate(lock, 0)).toThrow("It is damaged");
});
