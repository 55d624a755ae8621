import { NEWLINE } from "./line-reader.ts";

const WINDOW_BYTES = 256 * 1024;
/** Each spelling of a word costs a pass over the bytes. */
const MAX_SPELLINGS = 4;
const [QUOTE, COLON, COMMA, BRACE] = [0x22, 0x3a, 0x2c, 0x7b];
/** Matches the end of the name of each field in which some agent keeps words that a chat shows. */
const TEXT_FIELD = /(text|content|message|prompt|command|title|name|path|pattern|url|query|description|tool)"$/i;

/**
 * Returns the ways in which JSON can write the start of a word, with the bit that sets an ASCII letter's case set in
 * each byte. That leaves one way for most words, and a few for such scripts as Cyrillic.
 */
export function spellingsOf(word: string): Buffer[] {
  let spellings = [""];
  for (const character of JSON.stringify(word).slice(1, -1)) {
    const cases = [character, character.toLowerCase(), character.toUpperCase()];
    const forms = new Set(cases.map((form) => String.fromCharCode(...Buffer.from(form).map((byte) => byte | 0x20))));
    if (spellings.length * forms.size > MAX_SPELLINGS) break;
    spellings = spellings.flatMap((start) => [...forms].map((form) => start + form));
  }
  return spellings.map((spelling) => Buffer.from(spelling, "latin1"));
}

/** Finds the few lines of JSON that may hold a word, twice as fast as a pattern could and with no garbage. */
export class ByteFinder {
  private readonly window = Buffer.allocUnsafeSlow(WINDOW_BYTES);
  private readonly inFours = new Int32Array(this.window.buffer);

  /** Returns each of the whole lines in `block` that has a spelling in a field of text, in their order. */
  linesWith(block: Buffer, spellings: readonly Buffer[]): Buffer[] {
    const overlap = Math.max(0, ...spellings.map(({ length }) => length));
    const ends = new Map<number, number>();
    for (let from = 0; from < block.length; from += WINDOW_BYTES - overlap) {
      const folded = this.folded(block, from);
      for (const spelling of spellings) {
        for (let hit = folded.indexOf(spelling); hit >= 0; ) {
          const at = from + hit;
          const isText = mayBeText(block, at);
          const end = block.indexOf(isText ? NEWLINE : QUOTE, at + 1);
          if (isText) ends.set(block.lastIndexOf(NEWLINE, at) + 1, end);
          hit = end < 0 ? -1 : folded.indexOf(spelling, end - from);
        }
      }
    }
    return [...ends].sort(([a], [b]) => a - b).map(([start, end]) => block.subarray(start, end));
  }

  private folded(block: Buffer, from: number): Buffer {
    const length = block.copy(this.window, 0, from);
    const { inFours } = this;
    for (let at = (length + 3) >> 2; at-- > 0; ) inFours[at] = (inFours[at] as number) | 0x20202020;
    return this.window.subarray(0, length);
  }
}

/** Every record repeats the same names of fields, and values such as its folder, which must not each cost a parse. */
function mayBeText(block: Buffer, at: number): boolean {
  const quote = block.lastIndexOf(QUOTE, at);
  const before = block[quote - 1];
  if (before === COLON) return TEXT_FIELD.test(block.toString("latin1", Math.max(0, quote - 14), quote - 1));
  return (before !== COMMA && before !== BRACE) || block[block.indexOf(QUOTE, at + 1) + 1] !== COLON;
}
