/** A tmux command, as its words. One that is not text holds no NUL. */
export type Command = readonly (string | Uint8Array)[];

/** Runs commands on one server, up to the first that fails, and gives what they printed. */
export type Run = (...commands: Command[]) => Promise<string>;

/** In tmux's own syntax, on one line. No character of a word can end it, or name a variable or a home folder. */
export function scriptOf(commands: readonly Command[]): string {
  return commands.map((words) => words.map(quoted).join(" ")).join(" ; ");
}

function quoted(word: string | Uint8Array): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`;
  if (typeof word !== "string")
    return `"${Buffer.from(word)
      .toString("latin1")
      .replace(/[^\w ]/g, octal)}"`;
  return `"${word.replace(/["\\$~]|[^ -~\x80-\uffff]/g, octal)}"`;
}

/** For an argument in which tmux would expand `#{…}` and run `#(…)`. It leaves `#[` and `##[` as they are. */
export function literal(text: string): string {
  return text.replace(/#+(?![#[])/g, "$&$&");
}

/** Prints and reads back some of tmux's format variables. Names and paths can hold any character, but not a random mark. */
export class Format<Name extends string> {
  readonly text: string;
  private readonly mark = crypto.randomUUID().slice(0, 8);

  constructor(private readonly names: readonly Name[]) {
    this.text = `${names.map((name) => `#{${name}}`).join(`<${this.mark}>`)}</${this.mark}>`;
  }

  /** The records, and what was printed after the last. */
  read(printed: string): { records: Record<Name, string>[]; rest: string } {
    const parts = printed.split(`</${this.mark}>\n`);
    const records = parts.slice(0, -1).map((record) => {
      const values = record.split(`<${this.mark}>`);
      return Object.fromEntries(this.names.map((name, at) => [name, values[at] ?? ""])) as Record<Name, string>;
    });
    return { records, rest: parts.at(-1) ?? "" };
  }
}
