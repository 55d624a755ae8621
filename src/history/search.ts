const [BEFORE, AFTER] = [60, 160];

interface Word {
  inText: RegExp;
  /** Matches the word as JSON writes it, in UTF-8 that has been read as Latin-1. */
  inRecord: RegExp;
}

/** Looks through one conversation at a time for some words, each in any letter case. */
export class Search {
  /** The text around the first word that was found. */
  excerpt?: string;
  private readonly words: Word[];
  private missing: Word[] = [];

  constructor(query: string) {
    this.words = [...new Set(query.normalize().split(/\s+/).filter(Boolean))].map((word) => ({
      inText: new RegExp(RegExp.escape(word), "iu"),
      inRecord: new RegExp([...JSON.stringify(word).slice(1, -1)].map(bytesOfAnyCase).join(""), "i"),
    }));
  }

  get isDone(): boolean {
    return this.missing.length === 0;
  }

  begin(): void {
    [this.missing, this.excerpt] = [this.words, undefined];
  }

  /** Parsing a record costs ten times as much as this look at its bytes. */
  mayBeIn(record: Buffer): boolean {
    const bytes = record.toString("latin1");
    return this.missing.some(({ inRecord }) => inRecord.test(bytes));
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

function bytesOfAnyCase(character: string): string {
  if (character < "\x80") return RegExp.escape(character);
  const forms = new Set([character, character.toLowerCase(), character.toUpperCase()]);
  return `(?:${[...forms].map((form) => RegExp.escape(Buffer.from(form).toString("latin1"))).join("|")})`;
}
