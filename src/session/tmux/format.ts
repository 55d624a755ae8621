/** The variables that a person or a program can fill with any character. */
const FREE_TEXT = /_(name|title|command|path)$/;
/** The variables that tmux escapes when it stores them, each in some of its versions. */
const STORED_ESCAPED = /_(name|title|command)$/;
const LETTERS: Record<string, string> = { a: "\x07", b: "\b", f: "\f", r: "\r", v: "\v" };

/** Prints and reads back some of tmux's format variables. A random mark separates them, as values can hold anything. */
export class Format<Name extends string> {
  readonly text: string;
  private readonly mark = crypto.randomUUID().slice(0, 8);

  constructor(private readonly names: readonly Name[]) {
    this.text = `${names.map(variableOf).join(`<${this.mark}>`)}</${this.mark}>`;
  }

  /** The records, and what was printed after the last. */
  read(printed: string): { records: Record<Name, string>[]; rest: string } {
    const parts = printed.split(`</${this.mark}>\n`);
    const records = parts.slice(0, -1).map((record) => {
      const values = record.split(`<${this.mark}>`);
      return Object.fromEntries(this.names.map((name, at) => [name, fieldText(name, values[at] ?? "")]));
    });
    return { records: records as Record<Name, string>[], rest: parts.at(-1) ?? "" };
  }
}

/**
 * Some versions print a control character as `\033`, or `$` as `\$`, but leave a real backslash as it is. This format
 * doubles the real backslashes, so that every version's text reads back in the same way.
 */
function variableOf(name: string): string {
  return FREE_TEXT.test(name) ? String.raw`#{s/\\/\\\\/:${name}}` : `#{${name}}`;
}

function fieldText(name: string, printed: string): string {
  const stored = printed.replace(/(?:\\[0-3][0-7]{2})+|\\(.)/gs, (escapes, letter?: string) =>
    letter ? (LETTERS[letter] ?? letter) : fromOctal(escapes),
  );
  // A backslash before any other character shows that this version has stored the text as it was given.
  const isEscaped = STORED_ESCAPED.test(name) && !stored.replace(/\\[\\$tn]/g, "").includes("\\");
  return isEscaped ? stored.replace(/\\([\\$])/g, "$1") : stored;
}

/** Decodes the octal bytes that tmux writes for a character that its system does not know. */
function fromOctal(escapes: string): string {
  const bytes = escapes.split("\\").slice(1);
  return Buffer.from(bytes.map((digits) => Number.parseInt(digits, 8))).toString();
}
