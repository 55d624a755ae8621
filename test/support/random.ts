const PIECES = [..."abcXYZ019 -_=/.:%\"'\\{}$\n\r\t\x1b\x7f\x9bé漢\u2028\ufeff🙂", "--", "--json"];

/** Repeatable test data, from a linear congruential generator. */
export class Random {
  constructor(private state: number) {}

  /** A whole number from 0 up to, but not including, `bound`. */
  below(bound: number) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * bound);
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)] as Item;
  }

  list<Item>(most: number, make: () => Item) {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  /** Awkward text: quotes, controls, characters of every UTF-8 length. Never a NUL. */
  text(most = 12) {
    return this.list(most, () => this.pick(PIECES)).join("");
  }

  bytes(length: number) {
    return Uint8Array.from({ length }, () => this.below(256));
  }
}

/** Checks a property on many cases. A failure names its seed. */
export async function forAll(property: (random: Random) => unknown, cases = 300) {
  for (let seed = 1; seed <= cases; seed++) {
    try {
      // Spread out, or neighbouring seeds would begin with nearly the same numbers.
      await property(new Random(Bun.hash.crc32(String(seed))));
    } catch (cause) {
      throw new Error(`the property fails for seed ${seed}`, { cause });
    }
  }
}
