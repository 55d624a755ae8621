import { expect, test } from "bun:test";
import { Grants } from "../../src/server/grants/grants.ts";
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

/** Pairs a device by a code of `issuer`'s, or else of the command line's. */
function pairer(pairing: Pairing) {
  return (name: string, issuer?: { id: number }, { held = "", scope = "full" } = {}) => {
    const credential = pairing.trade(pairing.issue({ name, scope }, issuer?.id), held);
    return { ...pairing.deviceOf(credential), credential };
  };
}

const names = (devices: { name: string }[]) => devices.map(({ name }) => name);

test("revoking a device revokes all that were paired through it, also across one that has paired again", async () => {
  await using home = new Home();
  const { pairing, devices } = paired(home);
  const pair = pairer(pairing);
  const desk = pair("desk");
  const tablet = pair("tablet", desk);
  const middle = pair("middle", tablet);
  pair("last", middle);
  pair("beside", desk);
  pair("middle", undefined, { held: middle.credential, scope: "answer" });
  // A browser that keeps its credential has gained nothing from the code.
  pair("desk", tablet, { held: desk.credential });
  const raised = pair("raised", undefined, { scope: "answer" });
  pair("raised", tablet, { held: raised.credential });
  expect(names(devices.revoke(tablet.id))).toEqual(["middle", "last", "raised"]);
  expect(names(devices.all())).toEqual(["desk", "beside"]);
});

test("a device that has been dropped as unused still ties those that it paired to its own issuer", async () => {
  await using home = new Home();
  const { pairing, devices } = paired(home);
  const pair = pairer(pairing);
  const tablet = pair("tablet");
  const middle = pair("middle", tablet);
  pair("last", middle);
  devices.markUsed(middle.id, "2001-01-01T00:00:00.000Z");
  for (let count = 0; count < 98; count++) pair("other");
  expect(pairing.deviceOf(middle.credential)).toBeUndefined();
  expect(names(devices.revoke(tablet.id))).toEqual(["last"]);
  expect(devices.all()).toHaveLength(98);
});

test("a device that holds all the grants it may leaves another its own", () => {
  const grants = new Grants({ url: new URL("https://box.example"), port: 20_000 });
  const hold = (id: number) => grants.of({ id }).hold(async () => undefined, new AbortController().signal);
  for (let count = 0; count < 1000; count++) hold(1);
  expect(() => hold(1)).toThrow("1000 files are on show already");
  expect(hold(2)).toStartWith("https://box.example/grant/");
});
