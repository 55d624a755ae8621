import { ByteFinder, spellingsOf } from "./byte-finder.ts";

const [BEFORE, AFTER] = [60, 160];

interface Word {
  inText: RegExp;
  spellings: Buffer[];
}

/** Looks through one conversation at a time for some words, each in any letter case. */
export class Search {
  /** The text around the first word that was found. */
  excerpt?: string;
  private words: Word[];
  private readonly finder = new ByteFinder();
  private missing: Word[] = [];

  constructor(query: string) {
    this.words = [...new Set(query.normalize().split(/\s+/).filter(Boolean))].map((word) => ({
      inText: new RegExp(RegExp.escape(word), "iu"),
      spellings: spellingsOf(word),
    }));
  }

  get isDone(): boolean {
    return this.missing.length === 0;
  }

  /** The word that is looked for now. The others need no look unless a conversation has this one. */
  get wanted(): object | undefined {
    return this.missing[0];
  }

  /** The word that the last conversation lacked is likely the rarest, so it comes first. */
  begin(): void {
    this.words = [...new Set([...this.missing.slice(0, 1), ...this.words])];
    [this.missing, this.excerpt] = [this.words, undefined];
  }

  /** Returns the lines of JSON that are worth parsing, because they may hold the wanted word. */
  linesToRead(block: Buffer): Buffer[] {
    return this.finder.linesWith(block, this.missing[0]?.spellings ?? []);
  }

  /** A title needs no excerpt, because it is shown anyway. */
  offer(text: string, isTitle = false): void {
    this.missing = this.missing.filter(({ inText }) => {
      const at = text.search(inText);
      const start = Math.max(0, at - BEFORE);
      if (at >= 0 && !isTitle)
        this.excerpt ??= `${start > 0 ? "…" : ""}${text.slice(start, at + AFTER)}`.toWellFormed();
      return at < 0;
    });
  }
}
