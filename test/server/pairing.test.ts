import { expect, test } from "bun:test";
import { loopbackOrigin } from "../../src/forward/window-origin.ts";
import { CodeGuard, WRONG_CODES_PER_MINUTE } from "../../src/server/http/code-guard.ts";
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

function paired(home: Home) {
  const store = Store.open(home.at("state"));
  home.defer(() => store.close());
  return { devices: store.devices, pairing: new Pairing(store.devices, Date.now) };
}

test.each([
  ["full", "answer"],
  ["answer", "full"],
] as const)("a credential of the scope %s does not outlast pairing as %s", async (first, second) => {
  await using home = new Home();
  const { pairing, devices } = paired(home);
  const held = pairing.trade(pairing.issue({ name: "phone", scope: first }), "") ?? "";
  const bought = pairing.trade(pairing.issue({ scope: second }), held) ?? "";
  expect(pairing.deviceOf(held)).toBeUndefined();
  expect(pairing.deviceOf(bought)).toMatchObject({ name: "phone", scope: second });
  expect(devices.all()).toHaveLength(1);
});

test("a name that two devices have picks neither, and a name stays one line that is no id", async () => {
  await using home = new Home();
  const { pairing, devices } = paired(home);
  const agent = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 Chrome/140.0.0.0 Mobile Safari/537.36";
  for (let count = 0; count < 2; count++) pairing.trade(pairing.issue(), "", agent);
  expect(() => devices.find("Chrome on Android")).toThrow("give one of their ids: 1, 2");
  for (const name of ["", " ", "2", "a\nb", "\x1b[2J", "x".repeat(61)])
    expect(() => devices.rename(1, name)).toThrow("a device's name must be");
});

test("wrong codes at window.origin stop pairing there for a minute, but not at the desk, and use no code up", async () => {
  await using home = new Home();
  const { pairing } = paired(home);
  let now = 0;
  const journal: unknown[] = [];
  const guard = new CodeGuard(
    pairing,
    ({ message }) => void journal.push(message),
    () => now,
  );
  const outside = { url: new URL("https://box.example"), port: 20_000 };
  const bring = (code: string, origin = outside) => guard.trade({ headers: { "ovvi-code": code } }, "", origin);

  const right = pairing.issue({ name: "phone", scope: "answer" });
  for (let count = 0; count < WRONG_CODES_PER_MINUTE; count++) expect(() => bring("wrong")).toThrow("or wrong");
  expect(() => bring(right)).toThrow("too many wrong codes");
  expect(pairing.deviceOf(bring(pairing.issue(), loopbackOrigin(20_000)))?.scope).toBe("full");
  now += 60_000;
  expect(pairing.deviceOf(bring(right))?.scope).toBe("answer");
  expect(journal).toEqual(["paired phone with the scope answer"]);
});
