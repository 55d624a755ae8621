import { expect, spyOn, test } from "bun:test";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { OtherPeople, ownerOf } from "../../src/forward/other-people.ts";
import { PeerUsers } from "../../src/forward/peer-user.ts";
import { testIf } from "../support/needs.ts";

const OWNERS = { 0: 0, 33: 33, 1000: 1000, 1001: 1001, 65534: 65_534, 100005: 1000, 165541: 1001 };

test.each([
  ["the listener's user", 1000, false],
  ["their rootless container", 100_005, false],
  ["root", 0, false],
  ["a service", 33, false],
  ["nobody", 65_534, false],
  ["a container's id that no account has", 5000, false],
  ["an unknown user", undefined, false],
  ["another account", 1001, true],
  ["its rootless container", 165_541, true],
])("whether a connection of %s is another person's", async (_, id, isTheirs) => {
  using _peer = spyOn(PeerUsers.prototype, "find").mockResolvedValue(id);
  expect(await new OtherPeople(1000, async (id) => OWNERS[id]).made({})).toBe(isTheirs);
});

const onLinux = testIf(process.platform === "linux", "Linux");

onLinux("an id's account is looked up", async () => {
  expect([await ownerOf(0), await ownerOf(54_321)]).toEqual([0, undefined]);
});

onLinux("the user of a half-closed connection is found, from any address", async () => {
  await using server = createServer({ allowHalfOpen: true }).listen(0, "127.0.0.1");
  await once(server, "listening");
  for (const from of [{ host: "127.0.0.1", localAddress: "127.0.0.2" }, { host: "::ffff:127.0.0.1" }]) {
    const socket = connect({ ...from, port: server.address().port, allowHalfOpen: true }).end();
    const [accepted] = await once(server, "connection");
    await once(accepted.resume(), "end");
    const user = await new PeerUsers().find(accepted);
    for (const end of [socket, accepted]) end.destroy();
    expect(user).toBe(process.getuid());
  }
});
