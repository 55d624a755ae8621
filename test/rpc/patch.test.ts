import { expect, test } from "bun:test";
import { patchBetween, patched } from "../../src/rpc/patch.ts";
import { forAll, type Random } from "../support/random.ts";

const overTheWire = (value) => JSON.parse(JSON.stringify(value));

function anyValue(random: Random, depth: number) {
  const key = () => random.pick(["a", "b", "c", "__proto__", 1, "1"]);
  const inner = () => anyValue(random, depth - 1);
  const makers = [
    () => random.pick([null, undefined, 0, true, "", "text"]),
    () => random.list(4, () => ({ id: key(), value: inner() })),
    () => random.list(2, () => random.below(3)),
    () => ({ a: inner(), [random.pick(["b", "c"])]: inner() }),
  ];
  return (depth === 0 ? makers[0] : random.pick(makers))();
}

test("a page that applies each patch has what the listener has", () =>
  forAll((random) => {
    let [sent, shown] = [undefined, undefined];
    for (let step = 0; step < 10; step++) {
      const next = { value: anyValue(random, 3) };
      const patch = patchBetween(sent, next);
      [sent, shown] = [next, patch ? patched(shown, overTheWire(patch)) : shown];
      expect(shown).toEqual(next);
    }
  }));

test("a patch holds only what changed, and leaves the rest as the same objects", () => {
  const before = { agents: [1, 2, 3].map((id) => ({ id, text: "long ".repeat(99), state: "idle" })) };
  const after = { agents: [{ ...before.agents[1], state: "done" }, structuredClone(before.agents[2]), { id: 4 }] };
  const patch = patchBetween(before, after);
  expect(JSON.stringify(patch)).not.toMatch(/long|order/);
  expect(patched(before, patch).agents[1]).toBe(before.agents[2]);
  expect(patchBetween(before, structuredClone(before))).toBeUndefined();
});
