/** A tmux command, as its words. One that is not text holds no NUL. */
export type TmuxCommand = readonly (string | Uint8Array)[];

/** Runs commands on one server, up to the first that fails, and gives what they printed. */
export type Run = (...commands: TmuxCommand[]) => Promise<string>;

/** In tmux's own syntax, on one line. No character of a word can end it, or name a variable or a home folder. */
export function scriptOf(commands: readonly TmuxCommand[]): string {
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
