// Unless a space comes first, Copilot runs `!…` in the shell, and takes any `/word` for a command, even `/tmp`. It drops
// a prompt whose command it does not know, and its skills and plugins add commands that ovvi cannot list.
import type { Machine } from "../../machine/machine.ts";
import { MAX_MESSAGE_LENGTH } from "../../protocol/message.ts";

const STARTS_WORK = /^\/(ask|autopilot|delegate|fleet|init|plan|pr|research|review|rubber-duck|security-review)$/;

/** Returns a first prompt as the command line can carry it, or undefined if it must be typed to see whether it is refused. */
export async function asArgument(machine: Machine, prompt: string): Promise<string | undefined> {
  const word = /^\/[\w:.-]*\w(?=\s|$)/.exec(prompt)?.[0];
  if (!word) return prompt.replace(/^[!/]/, " $&");
  if (STARTS_WORK.test(word)) return prompt;
  const canBeTyped = !prompt.includes("\t") && prompt.length <= MAX_MESSAGE_LENGTH;
  const isPath = (await machine.files.stat({ path: word }).catch(() => null)) !== null;
  return canBeTyped && !isPath ? undefined : ` ${prompt}`;
}

/** The refusal must come after the last prompt that Copilot took. The screen's last `❯` is its input box. */
export function hasRefused(screen: string, word: string): boolean {
  const latest = screen.split(/^ ?❯/m).at(-2) ?? "";
  const refusals = [...latest.matchAll(/^ ?✗ Unknown command:[\s┃]+(\S+)/gm)];
  // The word has a full stop if a suggestion follows.
  return refusals.some(([, named]) => named === word || named === `${word}.`);
}

/** Spaces close the menu of an argument, and no folder's name has two. After a lone `/add-dir`, one would open that menu. */
export function pastes(text: string): string[] {
  const line = text.trimEnd();
  if (!/^\/.*$/.test(line)) return [text];
  return [/\s/.test(line) ? `${line}  ` : line];
}

/** The menu's chosen row is indented further than an earlier prompt, and may have a scroll bar. */
export function offersAnother(screen: string, word: string): boolean {
  const chosen = [...screen.matchAll(/^[ ┃│] ❯ (\/\S*)/gm)].at(-1)?.[1];
  return chosen !== undefined && chosen.toLowerCase() !== word.toLowerCase();
}

/** In vim's insert mode, which the footer names, the first Ctrl+C only leaves that mode. */
export function clearKeys(screen: string): string[] {
  return screen.slice(screen.lastIndexOf("─")).includes("-- INSERT --") ? ["ctrl+c", "ctrl+c", "i"] : ["ctrl+c"];
}
