import { expect, test } from "bun:test";
import * as v from "valibot";
import { Follower } from "../../src/listener/follower.ts";
import { Requests } from "../../src/listener/requests.ts";
import { machineContract } from "../../src/machine/contract.ts";
import { InProcess } from "../support/in-process.ts";

const { herdr, mailbox, files } = machineContract;

test("a relay's list of sockets is cut, and one huge entry costs no other", () => {
  const sockets = Array.from({ length: 10_000 }, (_, at) => ({ name: "a", socket: `/${at}` }));
  expect(v.parse(herdr.sockets.result, sockets)).toEqual(sockets.slice(0, 256));
  expect(v.parse(herdr.sockets.result, [{ name: "a".repeat(1e5), socket: "/" }, sockets[0]])).toEqual([sockets[0]]);
});

test("a request keeps no huge ring value, and few rivals", () => {
  const rival = { protocol: 1, remote: false, rank: "away", desk: false, take_ms: 1, sessions: [] };
  const ring = { pane: "w1:p1", from: "a".repeat(1e5) };
  const event = { mailbox: "rpc", id: crypto.randomUUID(), ring, rivals: Array(1000).fill(rival) };
  const read = v.parse(mailbox.look.result, event);
  expect(read.ring).toEqual({ pane: "w1:p1" });
  expect(read.rivals).toHaveLength(64);
});

test("a folder's list past its limit is refused", () => {
  const listing = (count) => ({ entries: Array(count).fill({ name: "a", folder: false }), truncated: false });
  expect([10_000, 10_001].map((count) => v.is(files.list.result, listing(count)))).toEqual([true, false]);
});

test.each([
  ["mailbox", "mailbox"],
  ["herdr", "sessions"],
])("a %s stream that ends cleanly is a lost link", async (group, subject) => {
  await using home = await InProcess.start();
  const machine = { ...home.machine, id: "far", [group]: { ...home.machine[group], async *watch() {} } };
  const follower = new Follower(machine, new Requests(machine, home.listener), home.listener);
  const lost = Promise.withResolvers<Error>();
  await follower.start(lost.resolve);
  const { message } = await lost.promise;
  follower.drop();
  expect(message).toEndWith(`stopped telling of its ${subject}`);
});
