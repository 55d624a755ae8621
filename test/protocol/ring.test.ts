import { expect, test } from "bun:test";
import * as v from "valibot";
import { machineContract } from "../../src/machine/contract.ts";
import { agentOfFrom, decodeRing, encodeFrom, encodeRing, RING_KEYS } from "../../src/protocol/ring.ts";
import { forAll, type Random } from "../support/random.ts";

function ringOf(random: Random) {
  const keys = random.list(8, () => random.pick(RING_KEYS));
  return Object.fromEntries(keys.map((key) => [key, `${random.text()}.`]));
}

test("a ring is NUL-ended fields, with empty values left out", () => {
  expect(encodeRing({ host: "box", pane: "w1:p1", from: "" })).toBe("ovvi-ring\x001\0host=box\0pane=w1:p1\0");
});

test("any ring reads back as written, and unknown keys are ignored", () =>
  forAll((random) => {
    const ring = ringOf(random);
    const unknown = random.list(2, () => `${random.pick(["hostname", "x-pane", "__proto__"])}=${random.text()}\0`);
    expect(decodeRing(Buffer.from(encodeRing(ring) + unknown.join("")))).toEqual(ring);
  }));

test("a ring that is cut short, foreign or of another version is none", async () => {
  await forAll((random) => {
    expect(decodeRing(Buffer.from(encodeRing(ringOf(random)).slice(0, -1)))).toBeUndefined();
    expect(decodeRing(random.bytes(40))).toBeUndefined();
  });
  expect(decodeRing(Buffer.from("ovvi-ring\x002\0host=box\0"))).toBeUndefined();
});

test("every key of a ring crosses the link from a relay", () => {
  const ring = Object.fromEntries(RING_KEYS.map((key) => [key, `the ${key}`]));
  const event = {
    mailbox: "rpc",
    id: crypto.randomUUID(),
    ring: decodeRing(Buffer.from(encodeRing(ring))),
    rivals: [],
  };
  expect(v.parse(machineContract.mailbox.watch.output, event).ring).toEqual(ring);
});

test("the agent is read back from `from`, with or without a tmux pane", () => {
  for (const agent of ["claude", undefined]) {
    for (const pane of ["%3", undefined]) expect(agentOfFrom(encodeFrom(agent, pane))).toBe(agent);
  }
});
