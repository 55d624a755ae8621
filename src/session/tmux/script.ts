/** A tmux command, as its words. A word that is given as bytes must hold no NUL. */
export type TmuxCommand = readonly (string | Uint8Array)[];

/** Runs commands on one server, up to the first that fails, and returns what they printed. */
export type Run = (...commands: TmuxCommand[]) => Promise<string>;

/** Writes commands as one line of tmux syntax. Quoting keeps a word from ending early, or expanding `$` or `~`. */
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

/** Escapes an argument in which tmux would expand `#{…}` and run `#(…)`. It leaves `#[` and `##[` as they are. */
export function escapeFormat(text: string): string {
  return text.replace(/#+(?![#[])/g, "$&$&");
}
