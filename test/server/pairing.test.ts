import { expect, test } from "bun:test";
import { CODE_LIFETIME_MS, Pairing } from "../../src/server/http/pairing.ts";
import { Store } from "../../src/store/store.ts";
import { Home } from "../support/home.ts";

test("a code expires, and the port is no longer wanted for it", async () => {
  await using home = new Home();
  const store = Store.open(home.at("state"));
  home.defer(() => store.close());
  let now = 0;
  const pairing = new Pairing(store.devices, () => now);

  const late = pairing.issue();
  now += CODE_LIFETIME_MS - 1;
  expect(pairing.isWanted()).toBe(true);
  now++;
  expect(pairing.trade(late, "")).toBeUndefined();
  expect(pairing.isWanted()).toBe(false);

  const timely = pairing.issue();
  now += CODE_LIFETIME_MS - 1;
  const credential = pairing.trade(timely, "") ?? "";
  now += 100 * CODE_LIFETIME_MS;
  expect([pairing.deviceOf(credential)?.scope, pairing.isWanted()]).toEqual(["full", true]);
});
