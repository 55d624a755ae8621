import { expect, test } from "bun:test";
import { parseHerdrPane } from "../../src/protocol/pane.ts";
import { forAll, type Random } from "../support/random.ts";

const word = (random: Random, letters: string) => ["a", ...random.list(4, () => random.pick([...letters]))].join("");

function addressOf(random: Random) {
  const pane = `w${word(random, "19AZ")}:p${word(random, "19AZ")}`;
  const session = random.pick([undefined, word(random, "zZ0_.-")]);
  return { text: session ? `${session}/${pane}` : pane, session, pane };
}

test("any pane address, with or without a session, reads back", () =>
  forAll((random) => {
    const { text, ...address } = addressOf(random);
    expect(parseHerdrPane(text)).toEqual(address);
  }));

test("a stray character anywhere makes it no address", () =>
  forAll((random) => {
    const { text } = addressOf(random);
    const at = random.below(text.length + 1);
    expect(parseHerdrPane(text.slice(0, at) + random.pick([..." \n:$é"]) + text.slice(at))).toBeUndefined();
  }));

test.each(["", "w1", "w1:t1", "/w1:p1", "box/main/w1:p1", "desk:x", "main/desk:2"])("%j is no address", (text) => {
  expect(parseHerdrPane(text)).toBeUndefined();
});
